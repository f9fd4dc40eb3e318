//! How the routes make their responses.

use std::fmt::Display;

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

/// The response of a handler. Its error becomes a 404 with the text.
pub fn respond(outcome: Result<impl IntoResponse, impl Display>) -> Response {
    match outcome {
        Ok(body) => body.into_response(),
        Err(error) => (StatusCode::NOT_FOUND, format!("{error:#}")).into_response(),
    }
}

/// Runs a handler that may block on a thread of its own.
pub async fn respond_blocking<Body: IntoResponse, Error: Display>(
    handler: impl FnOnce() -> Result<Body, Error> + Send + 'static,
) -> Response {
    let task = tokio::task::spawn_blocking(move || respond(handler()));
    task.await.unwrap_or_else(|_panic| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}

/// Marks a body as JSON. The browser must not cache it, because a live match's answers change.
pub fn as_json(body: impl IntoResponse) -> Response {
    let headers = [(header::CONTENT_TYPE, "application/json"), (header::CACHE_CONTROL, "no-store")];
    (headers, body).into_response()
}
