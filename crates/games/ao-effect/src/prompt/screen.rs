//! The keyboard and the screen, or the pipes that stand in for them.

use std::io::{self, BufRead, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;

use botyard_core::text::{printable, without_colours};
use rustix::termios::{OptionalActions, Termios, tcgetattr, tcsetattr};
use rustyline::{DefaultEditor, ExternalPrinter};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

pub enum Screen {
    /// Prints above the line that is being typed.
    Editor(Box<dyn ExternalPrinter>),
    Plain,
    Off,
}

/// Reading blocks, so it has a thread to itself, which reads a line whenever it is asked for one.
pub struct Keyboard {
    prompts: mpsc::Sender<String>,
    lines: UnboundedReceiver<String>,
    modes: Option<Termios>,
}

pub fn open(is_terminal: bool, history: Option<PathBuf>) -> anyhow::Result<(Screen, Keyboard)> {
    let modes = tcgetattr(io::stdin()).ok();
    let mut screen = Screen::Plain;
    let mut read: Box<dyn FnMut(String) -> Option<String> + Send> = Box::new(|_| {
        let line = io::stdin().lock().split(b'\n').next()?.ok()?;
        Some(String::from_utf8_lossy(&line).into_owned())
    });
    if is_terminal {
        let mut editor = DefaultEditor::new()?;
        if let Ok(printer) = editor.create_external_printer() {
            screen = Screen::Editor(Box::new(printer));
        }
        // A process is still usable without its history.
        let _ = history.as_ref().map(|file| editor.load_history(file));
        read = Box::new(move |prompt| {
            let line = editor.readline(&*printable(&prompt)).ok()?;
            let _ = editor.add_history_entry(&line);
            let _ = history.as_ref().map(|file| editor.append_history(file));
            Some(line)
        });
    }
    let ((prompts, asked), (typed, lines)) = (mpsc::channel(), unbounded_channel());
    thread::spawn(move || {
        // What is pasted comes as one line with breaks in it.
        let mut pasted = std::collections::VecDeque::new();
        asked.into_iter().try_for_each(|prompt| {
            if pasted.is_empty() {
                pasted.extend(read(prompt)?.split('\n').map(str::to_owned));
            }
            typed.send(pasted.pop_front()?).ok()
        })
    });
    Ok((screen, Keyboard { prompts, lines, modes }))
}

impl Keyboard {
    pub fn ask(&self, prompt: String) {
        // If the input has ended, `line` says so.
        let _ = self.prompts.send(prompt);
    }

    /// `None` at the end of the input, and after Ctrl-C.
    pub async fn line(&mut self) -> Option<String> {
        self.lines.recv().await
    }
}

/// The editor may be in the middle of a line, with the terminal in its own modes.
impl Drop for Keyboard {
    fn drop(&mut self) {
        // A terminal that is gone needs no mending.
        let _ = self.modes.as_ref().map(|it| tcsetattr(io::stdin(), OptionalActions::Now, it));
    }
}

impl Screen {
    pub fn is_interactive(&self) -> bool {
        io::stdin().is_terminal() && !matches!(self, Self::Off)
    }

    pub fn say(&mut self, text: &str) -> io::Result<()> {
        let has_colours = || io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
        let show = |line: &str| match line.contains('\x1b') && has_colours() {
            true => in_colour(line) + "\n",
            false => printable(&without_colours(line)).into_owned() + "\n",
        };
        let lines = String::from_iter(text.lines().map(show));
        match self {
            Self::Editor(printer) if !lines.is_empty() => {
                printer.print(lines).map_err(io::Error::other)
            }
            Self::Plain => io::stdout().write_all(lines.as_bytes()),
            _ => Ok(()),
        }
    }
}

/// Keeps the colours of text, and spells out every other escape sequence.
fn in_colour(line: &str) -> String {
    let codes = [0].into_iter().chain(31..=37).chain(90..=97);
    let restore = |shown: String, code| {
        shown.replace(&format!("\\u{{1b}}[{code}m"), &format!("\x1b[{code}m"))
    };
    codes.fold(printable(line).into_owned(), restore) + "\x1b[0m"
}
