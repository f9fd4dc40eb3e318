//! Why something in the contest has failed, and whose fault that is.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::path::PathBuf;

use axum::http::StatusCode;
use botyard_batch::{BatchError, with_causes};
use botyard_bots::PrepareError;
use botyard_core::{InputError, RedactError};
use botyard_referee::MatchError;
use botyard_results::WriteError;
use rusqlite::ErrorCode;

use crate::api_error::ApiError;

pub type Result<T, E = ContestError> = std::result::Result<T, E>;

/// Why the server, or a command on its data folder, has failed.
#[derive(Debug, thiserror::Error)]
pub enum ContestError {
    /// Something that the organiser or a team gave is wrong.
    #[error(transparent)]
    Input(#[from] InputError),
    /// A request asks for something that does not exist, or that is not allowed.
    #[error(transparent)]
    Refused(#[from] ApiError),
    /// SQLite has failed, for example because the disk is full.
    #[error(transparent)]
    Database(#[from] rusqlite::Error),
    #[error(transparent)]
    Migration(#[from] rusqlite_migration::Error),
    #[error("a newer Botyard has written it")]
    NewerDatabase,
    /// A row of the database does not have the expected columns.
    #[error(transparent)]
    UnreadableRow(#[from] serde_rusqlite::Error),
    /// The JSON in a row is not what was expected.
    #[error(transparent)]
    UnreadableJson(#[from] serde_json::Error),
    #[error("a stored replay is damaged")]
    DamagedReplay(#[source] InputError),
    #[error("a row is missing")]
    MissingRow,
    #[error("cannot open {}", path.display())]
    CannotOpen { path: PathBuf, source: Box<Self> },
    #[error("cannot write {}", path.display())]
    CannotBackUp { path: PathBuf, source: Box<Self> },
    #[error("cannot listen on {address}")]
    CannotListen { address: SocketAddr, source: io::Error },
    /// A version could not be made ready for a match.
    #[error("{title}")]
    CannotPrepare { title: String, source: Box<Self> },
    #[error(transparent)]
    Prepare(#[from] PrepareError),
    /// The check of a version could not be carried out.
    #[error(transparent)]
    Match(#[from] MatchError),
    /// The pool that plays the matches could not start, or has been stopped.
    #[error(transparent)]
    Pool(#[from] BatchError),
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error(transparent)]
    System(#[from] io::Error),
    #[error(transparent)]
    NoRandomness(#[from] getrandom::Error),
    #[error("a part of the server panicked")]
    Panicked,
}

impl From<RedactError> for ContestError {
    fn from(error: RedactError) -> Self {
        match error {
            RedactError::BadReplay(error) => Self::DamagedReplay(error),
            RedactError::Io(error) => error.downcast().unwrap_or_else(Self::System),
        }
    }
}

/// The server's own errors go only to its log, as they may name its files.
impl From<ContestError> for ApiError {
    fn from(error: ContestError) -> Self {
        let is_disk_full = match error {
            ContestError::Input(error) => return error.into(),
            ContestError::Refused(error) => return error,
            ContestError::Database(ref error) => matches!(
                error.sqlite_error_code(),
                Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure)
            ),
            ContestError::System(ref error) => matches!(
                error.kind(),
                ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge
            ),
            _ => false,
        };
        tracing::error!(error = with_causes(&error), "a request failed");
        if is_disk_full {
            let message =
                "nothing was stored, as the server's disk is full or failing; tell the organiser";
            return Self::new(StatusCode::INSUFFICIENT_STORAGE, message);
        }
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "the server failed; its log says why")
    }
}
