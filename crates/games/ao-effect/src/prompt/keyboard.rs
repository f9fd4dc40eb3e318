//! Where the prompt's lines come from: a line editor, or the pipe that stands in for one.

use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;

use botyard_core::text::printable;
use botyard_link::system::TerminalModes;
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::screen::Screen;

/// The lines that the user types. Reading blocks, so a thread reads one whenever it is asked to.
pub struct Keyboard {
    prompts: mpsc::Sender<String>,
    lines: UnboundedReceiver<String>,
    /// The terminal's modes from before the prompt, which are put back at its end.
    original_modes: Option<TerminalModes>,
}

/// Opens stdin and stdout, with a line editor if stdin is a terminal.
pub fn open_terminal(
    is_terminal: bool,
    history: Option<PathBuf>,
) -> Result<(Screen, Keyboard), ReadlineError> {
    let original_modes = TerminalModes::save();
    if !is_terminal {
        return Ok((Screen::Plain, Keyboard::start(original_modes, |_prompt| read_from_pipe())));
    }
    let mut editor = DefaultEditor::new()?;
    let screen = match editor.create_external_printer() {
        Ok(printer) => Screen::Editor(Box::new(printer)),
        Err(_) => Screen::Plain,
    };
    // A process is still usable without its history, so each error about that is dropped.
    if let Some(file) = &history {
        let _ = editor.load_history(file);
    }
    let read_from_editor = move |prompt: &str| {
        let line = editor.readline(&*printable(prompt)).ok()?;
        let _ = editor.add_history_entry(&line);
        if let Some(file) = &history {
            let _ = editor.append_history(file);
        }
        Some(line)
    };
    Ok((screen, Keyboard::start(original_modes, read_from_editor)))
}

fn read_from_pipe() -> Option<String> {
    let line = io::stdin().lock().split(b'\n').next()?.ok()?;
    Some(String::from_utf8_lossy(&line).into_owned())
}

impl Keyboard {
    /// `read` shows a prompt and reads a line. It gives `None` at the end of the input.
    fn start(
        original_modes: Option<TerminalModes>,
        mut read: impl FnMut(&str) -> Option<String> + Send + 'static,
    ) -> Self {
        let (prompts, prompt_receiver) = mpsc::channel::<String>();
        let (line_sender, lines) = unbounded_channel();
        thread::spawn(move || {
            let mut unsent = VecDeque::new();
            for prompt in prompt_receiver {
                if unsent.is_empty() {
                    let Some(text) = read(&prompt) else { return };
                    // What is pasted comes as one line with breaks in it.
                    unsent.extend(text.split('\n').map(str::to_owned));
                }
                let line = unsent.pop_front().unwrap_or_default();
                if line_sender.send(line).is_err() {
                    return;
                }
            }
        });
        Self { prompts, lines, original_modes }
    }

    /// Shows a prompt, and has the next line read.
    pub fn ask(&self, prompt: String) {
        // If the input has ended, `line` says so.
        let _ = self.prompts.send(prompt);
    }

    /// Waits for the line that was asked for. Gives `None` at the input's end, and after Ctrl-C.
    pub async fn line(&mut self) -> Option<String> {
        self.lines.recv().await
    }
}

/// The editor may be in the middle of a line, with the terminal in its own modes.
impl Drop for Keyboard {
    fn drop(&mut self) {
        if let Some(modes) = &self.original_modes {
            // This fails only if the terminal is gone.
            let _ = modes.restore();
        }
    }
}
