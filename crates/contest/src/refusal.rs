//! Why a request was not carried out.

use std::fmt::Display;

use axum::http::StatusCode;
use botyard_core::InputError;
use rusqlite::ErrorCode;

#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub status: StatusCode,
    pub message: String,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Display) -> Self {
        Self { status, message: message.to_string() }
    }

    pub fn missing(what: impl Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, format!("there is no {what}"))
    }

    pub fn forbidden(message: impl Display) -> Self {
        Self::new(StatusCode::FORBIDDEN, message)
    }
}

impl From<InputError> for Refusal {
    fn from(error: InputError) -> Self {
        Self::new(StatusCode::BAD_REQUEST, error)
    }
}

/// The server's own errors are for its log, as they may name its files.
impl From<anyhow::Error> for Refusal {
    fn from(error: anyhow::Error) -> Self {
        let given = error.downcast_ref::<InputError>().cloned().map(Self::from);
        if let Some(refusal) = given.or_else(|| error.downcast_ref().cloned()) {
            return refusal;
        }
        tracing::error!(error = format!("{error:#}"), "a request failed");
        match error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code) {
            Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => Self::new(
                StatusCode::INSUFFICIENT_STORAGE,
                "nothing was stored, as the server's disk is full or failing; tell the organiser",
            ),
            _ => {
                Self::new(StatusCode::INTERNAL_SERVER_ERROR, "the server failed; its log says why")
            }
        }
    }
}
