//! Where the prompt prints: a terminal, or the pipe that stands in for one.

use std::io::{self, IsTerminal, Write};

use botyard_core::text::{printable, without_colours};
use rustyline::ExternalPrinter;

/// Where the prompt's output goes.
pub enum Screen {
    /// It goes above the line that is being typed.
    Editor(Box<dyn ExternalPrinter>),
    /// It goes straight to stdout.
    Plain,
    /// It is dropped, because the user has left.
    Off,
}

impl Screen {
    pub fn is_interactive(&self) -> bool {
        io::stdin().is_terminal() && !matches!(self, Self::Off)
    }

    /// Prints whole lines, made safe for a terminal.
    pub fn print(&mut self, text: &str) -> io::Result<()> {
        let mut lines = String::new();
        for line in text.lines() {
            if line.contains('\x1b') && has_colours() {
                lines += &printable_with_colours(line);
            } else {
                lines += &printable(&without_colours(line));
            }
            lines.push('\n');
        }
        if lines.is_empty() {
            return Ok(());
        }
        match self {
            Self::Editor(printer) => printer.print(lines).map_err(io::Error::other),
            Self::Plain => io::stdout().write_all(lines.as_bytes()),
            Self::Off => Ok(()),
        }
    }
}

fn has_colours() -> bool {
    io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none()
}

/// Keeps the colours of text, and spells out every other escape sequence.
fn printable_with_colours(line: &str) -> String {
    let mut shown = printable(line).into_owned();
    let colour_codes = [0].into_iter().chain(31..=37).chain(90..=97);
    for code in colour_codes {
        shown = shown.replace(&format!("\\u{{1b}}[{code}m"), &format!("\x1b[{code}m"));
    }
    shown + "\x1b[0m"
}
