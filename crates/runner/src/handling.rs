//! How far bots are trusted, and where they run.

use botyard_link::CommandLine;
use botyard_link::sandbox::{self, Files, Limits, Sandbox, Unavailable};

/// By default a bot runs where it lies, with the user's rights.
#[derive(Debug, Clone, Default)]
pub struct Handling {
    pub sandboxed: Sandboxed,
    pub limits: Limits,
    /// Whether a folder is copied first, so that editing it changes nothing. In a sandbox it is.
    pub copies: bool,
    /// For folders that have no `bot.toml`.
    pub run: Option<CommandLine>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Sandboxed {
    #[default]
    Nothing,
    Folders,
    Programs,
}

impl Handling {
    pub(crate) fn sandbox(&self, files: Files) -> Result<Option<Sandbox>, Unavailable> {
        match (self.sandboxed, &files) {
            (Sandboxed::Nothing, _) | (Sandboxed::Folders, Files::Script) => Ok(None),
            _ => sandbox::check_available()
                .map(|()| Some(Sandbox { limits: self.limits.clone(), files })),
        }
    }
}
