//! How the routes make their responses.

use std::fmt::Display;

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;

/// Runs a handler that may block on a thread of its own. Its error becomes a 404 with the text.
pub async fn respond_blocking<Body: IntoResponse, Error: Display>(
    handler: impl FnOnce() -> Result<Body, Error> + Send + 'static,
) -> Response {
    let task = tokio::task::spawn_blocking(move || match handler() {
        Ok(body) => body.into_response(),
        Err(error) => (StatusCode::NOT_FOUND, format!("{error:#}")).into_response(),
    });
    task.await.unwrap_or_else(|_panic| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}

/// A message as JSON. The browser must not cache it, because a live match's answers change.
pub fn json(message: &impl Serialize) -> Response {
    ([(header::CACHE_CONTROL, "no-store")], Json(message)).into_response()
}
