//! The error that a request is answered with.

use std::fmt::Display;

use axum::http::StatusCode;
use botyard_core::InputError;
use rusqlite::ErrorCode;

/// Why a request was not carried out, in words that anyone may see.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct ApiError {
    pub status: StatusCode,
    pub message: String,
}

impl ApiError {
    pub fn new(status: StatusCode, message: impl Display) -> Self {
        Self { status, message: message.to_string() }
    }

    pub fn not_found(what: impl Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, format!("there is no {what}"))
    }

    pub fn forbidden(message: impl Display) -> Self {
        Self::new(StatusCode::FORBIDDEN, message)
    }
}

impl From<InputError> for ApiError {
    fn from(error: InputError) -> Self {
        Self::new(StatusCode::BAD_REQUEST, error)
    }
}

/// The server's own errors go only to its log, as they may name its files.
impl From<anyhow::Error> for ApiError {
    fn from(error: anyhow::Error) -> Self {
        if let Some(input_error) = error.downcast_ref::<InputError>() {
            return input_error.clone().into();
        }
        if let Some(api_error) = error.downcast_ref::<Self>() {
            return api_error.clone();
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
