//! Giving every error a proper body, whichever handler or layer it has come from: JSON under
//! `/api`, and a page elsewhere.

use std::sync::Arc;

use axum::body::to_bytes;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::caller::Caller;
use super::pages::{error_page, pruned_match_page};
use crate::api_error::ApiError;
use crate::contest::Contest;
use crate::store::Match;

/// A longer body is no error's message.
const MAX_MESSAGE_BYTES: usize = 4096;

pub async fn explain_errors(
    State(contest): State<Arc<Contest>>,
    request: Request,
    next: Next,
) -> Response {
    let path = request.uri().path().to_owned();
    let headers = request.headers().clone();
    let response = next.run(request).await;
    let is_api = path == "/api" || path.starts_with("/api/");
    let is_error = response.status().as_u16() >= 400;
    // A form that comes back with its input is a page already.
    let is_page = has_value(response.headers(), header::CONTENT_TYPE, "text/html");
    let wants_page = has_value(&headers, header::ACCEPT, "text/html");
    if !is_error || is_page || (is_read_by_programs(&path) && !wants_page) {
        return response;
    }

    let (mut head, body) = response.into_parts();
    let text = to_bytes(body, MAX_MESSAGE_BYTES).await.unwrap_or_default();
    let error = match head.extensions.remove::<ApiError>() {
        Some(error) => error,
        None => {
            ApiError::new(head.status, message_for(head.status, &String::from_utf8_lossy(&text)))
        }
    };
    let explained =
        if is_api { error.into_response() } else { page(&contest, &path, &headers, &error) };
    let (new_head, new_body) = explained.into_parts();
    // Headers such as `Allow` and `Retry-After` stay.
    head.status = new_head.status;
    head.headers.remove(header::CONTENT_LENGTH);
    head.headers.extend(new_head.headers);
    Response::from_parts(head, new_body)
}

fn has_value(headers: &HeaderMap, name: header::HeaderName, value: &str) -> bool {
    headers.get(name).and_then(|found| found.to_str().ok()).is_some_and(|all| all.contains(value))
}

/// Whether a path is for monitoring or for the viewer's script, which have no use for a page.
fn is_read_by_programs(path: &str) -> bool {
    let in_match = path.strip_prefix("/matches/").and_then(|rest| rest.split_once('/'));
    let is_viewer_data = in_match.is_some_and(|(_, message)| !message.is_empty());
    is_viewer_data || path == "/healthz" || path == "/metrics"
}

/// The words for an error that a library has made, with no text or with one for programmers.
fn message_for(status: StatusCode, text: &str) -> String {
    let message = match status {
        StatusCode::METHOD_NOT_ALLOWED => {
            "this address does not take such a request; if it is a form's, send the form again"
        }
        StatusCode::FORBIDDEN if text.is_empty() => {
            "the request came from another site, so nothing was changed; send it from this site"
        }
        StatusCode::REQUEST_TIMEOUT if text.is_empty() => "the request took too long; try again",
        _ if text.is_empty() => status.canonical_reason().unwrap_or("the request was refused"),
        _ if text.starts_with("Invalid URL") => {
            "this address is not valid; check it for a typing error"
        }
        _ => text,
    };
    message.to_owned()
}

fn page(contest: &Arc<Contest>, path: &str, headers: &HeaderMap, error: &ApiError) -> Response {
    // The database may be what has failed.
    let caller = Caller::identify(contest, headers);
    let caller = caller.unwrap_or_else(|_| Caller::public(contest, headers));
    if matches!(error.status, StatusCode::NOT_FOUND | StatusCode::GONE)
        && let Some(played) = pruned_match(&caller, path)
    {
        return (StatusCode::GONE, pruned_match_page(&caller, played)).into_response();
    }
    (error.status, error_page(&caller, error)).into_response()
}

/// The match whose viewer has this path, if its replay has been deleted.
fn pruned_match(caller: &Caller, path: &str) -> Option<Match> {
    let id = path.strip_prefix("/matches/")?.strip_suffix('/')?.parse().ok()?;
    let played = caller.read(|db| db.played_match(id)).ok()?;
    (!played.has_replay).then(|| caller.redact(played))
}
