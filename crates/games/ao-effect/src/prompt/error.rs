//! Why the prompt has to end.

use std::io;
use std::path::PathBuf;

use botyard_core::{Fault, InputError};
use botyard_referee::MatchError;
use rustyline::error::ReadlineError;
use tokio::time::error::Elapsed;
use tokio_tungstenite::tungstenite::Error as SocketError;

/// Why the prompt cannot start, or cannot go on.
#[derive(Debug, thiserror::Error)]
pub enum PromptError {
    /// Something that the user gave is wrong.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The arena in this program has failed.
    #[error(transparent)]
    Arena(#[from] MatchError),
    /// This machine could not read or write, or could not start Lua.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The terminal cannot be used for editing lines.
    #[error(transparent)]
    Terminal(#[from] ReadlineError),
    #[error("there is no home folder to keep the process in")]
    NoHomeFolder,
    #[error("cannot keep the process in {}: {cause}", path.display())]
    CannotKeep { path: PathBuf, cause: io::Error },
    #[error("the process `{name}` is open elsewhere; give this one another name")]
    OpenElsewhere { name: String },
    #[error("cannot save the process: {0}")]
    CannotSave(io::Error),
    #[error("the process cannot be rebuilt: {0}; --fresh starts over")]
    CannotRebuild(Fault),
    #[error("cannot join {url}: {cause}")]
    CannotJoin { url: String, cause: DialError },
    #[error("the host sent this process away: {reason}")]
    SentAway { reason: String },
    /// Under `--strict`, the user's Lua or command has failed in this way.
    #[error("{0}")]
    Strict(String),
}

/// Why a host could not be joined.
#[derive(Debug, thiserror::Error)]
pub enum DialError {
    #[error(transparent)]
    Socket(Box<SocketError>),
    #[error(transparent)]
    Late(#[from] Elapsed),
    #[error("it hung up")]
    HungUp,
    #[error(transparent)]
    BadWelcome(#[from] serde_json::Error),
    /// The host has refused, for this reason.
    #[error("{0}")]
    Refused(String),
}

impl From<SocketError> for DialError {
    fn from(error: SocketError) -> Self {
        Self::Socket(Box::new(error))
    }
}

impl From<PromptError> for MatchError {
    fn from(error: PromptError) -> Self {
        match error {
            PromptError::Input(error) => Self::Input(error),
            PromptError::Arena(error) => error,
            other => Self::game(other),
        }
    }
}
