//! The error that a request is answered with.

use std::fmt::Display;

use axum::http::StatusCode;
use botyard_core::InputError;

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
