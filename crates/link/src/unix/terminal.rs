//! The modes of the terminal, which a line editor changes.

use std::io;

use rustix::termios::{OptionalActions, Termios, tcgetattr, tcsetattr};

/// The modes of the terminal at stdin, as they were at one moment.
pub struct TerminalModes(Termios);

impl TerminalModes {
    /// Gives `None` if stdin is no terminal.
    pub fn save() -> Option<Self> {
        tcgetattr(io::stdin()).ok().map(Self)
    }

    pub fn restore(&self) -> io::Result<()> {
        Ok(tcsetattr(io::stdin(), OptionalActions::Now, &self.0)?)
    }
}
