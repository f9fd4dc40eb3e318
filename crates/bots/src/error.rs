//! Why a bot cannot be prepared, and whose fault that is.

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::path::PathBuf;

use botyard_core::{ExitStatus, InputError};
use botyard_link::sandbox::Unavailable;

pub(crate) type Result<T> = std::result::Result<T, PrepareError>;

/// Why a bot cannot be prepared. Only `Machine` is not the bot's own fault.
#[derive(Debug, thiserror::Error)]
pub enum PrepareError {
    /// What was handed in is wrong.
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Build(#[from] BuildFailed),
    #[error(transparent)]
    Machine(#[from] MachineFault),
}

/// The error for a bot whose own build has failed.
#[derive(Debug, thiserror::Error)]
#[error("the build of {bot} failed: `{command}` {kind}\n{output}")]
pub struct BuildFailed {
    pub(crate) bot: String,
    pub(crate) command: String,
    pub(crate) kind: BuildFailureKind,
    /// The end of what the build printed, and a hint if that points to one.
    pub(crate) output: String,
    /// Whether the build has failed because a sandbox has no network.
    pub(crate) needs_network: bool,
}

/// How a build's command has failed.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BuildFailureKind {
    #[error("{0}")]
    Ended(ExitStatus),
    #[error("passed the limit of {minutes} minutes")]
    TimedOut { minutes: u64 },
}

/// What this machine lacks or does wrong. No bot is ever ranked, rated or refused for it.
#[derive(Debug, thiserror::Error)]
pub enum MachineFault {
    #[error("`{0}` is not installed on this machine, or not on PATH")]
    MissingToolchain(String),
    /// A toolchain has failed at a trivial job. The text is its command and its output.
    #[error("this machine's toolchain does not work: {0}")]
    BrokenToolchain(String),
    /// pip has failed for a reason other than the bot's list. The text is pip's output.
    #[error("this machine cannot install Python packages just now:\n{0}")]
    PackagesUnreachable(String),
    #[error(transparent)]
    NoSandbox(#[from] Unavailable),
    #[error("the bot's copy in Botyard's cache was deleted")]
    CacheLost,
    /// The cache in this folder cannot be written or read, most often because its disk is full.
    #[error("cannot use the cache {} (XDG_CACHE_HOME moves it): {cause}", folder.display())]
    CacheUnusable { folder: PathBuf, cause: String },
    #[error("the bot's preparation was called off")]
    CalledOff,
    /// The file at this path changed between two reads.
    #[error("{0} changed while Botyard was using it")]
    Changed(String),
    /// Any other failure, with what Botyard was doing.
    #[error("{doing}: {cause}")]
    System { doing: String, cause: String },
}

impl MachineFault {
    pub(crate) fn system(doing: impl Display, cause: impl Display) -> Self {
        Self::System { doing: doing.to_string(), cause: cause.to_string() }
    }
}

impl PrepareError {
    /// Whether the bot is at fault, and not this machine.
    pub fn is_the_bots_fault(&self) -> bool {
        !matches!(self, Self::Machine(_))
    }

    /// Makes the error for a file of the bot's own that cannot be read. It is the bot's fault only
    /// if the file itself is the cause.
    pub(crate) fn reading(shown: impl Display, error: &io::Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound
            | ErrorKind::PermissionDenied
            | ErrorKind::IsADirectory
            | ErrorKind::NotADirectory
            | ErrorKind::InvalidFilename
            | ErrorKind::FileTooLarge => crate::files::unreadable(error).within(shown).into(),
            _ => MachineFault::system(format!("cannot read {shown}"), error).into(),
        }
    }

    /// Names the bot in an error about its input, unless that names a file already.
    pub(crate) fn within(self, bot: &str) -> Self {
        match self {
            Self::Input(error) if error.origin.is_none() => error.within(bot).into(),
            other => other,
        }
    }
}

impl From<Unavailable> for PrepareError {
    fn from(unavailable: Unavailable) -> Self {
        Self::Machine(unavailable.into())
    }
}
