//! The list of the pages' routes, and the page that shows an error.

use std::sync::Arc;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use maud::html;

use super::layout::full_page;
use super::{ladder, organiser, rules, sign_in, team, team_forms, version};
use crate::api_error::ApiError;
use crate::contest::Contest;
use crate::upload;
use crate::web::caller::Caller;

/// The most that a multipart form adds to the size of its file.
const FORM_OVERHEAD_BYTES: usize = 4096;
/// What a team types into a form is kept in memory for a while.
const SHORT_FORM_BYTES: usize = 4096;

pub fn router(contest: &Arc<Contest>) -> Router<Arc<Contest>> {
    let upload_limit = DefaultBodyLimit::max(upload::MAX_BYTES + FORM_OVERHEAD_BYTES);
    let short_form_limit = DefaultBodyLimit::max(SHORT_FORM_BYTES);
    Router::new()
        .route("/", get(ladder::front_page))
        .route("/ladders/{game}", get(ladder::page))
        .route("/rules/{game}", get(rules::page))
        .route("/teams/{id}", get(team::page))
        .route("/versions/{id}", get(version::page))
        .route("/sign-in", get(sign_in::page).post(sign_in::sign_in))
        .route("/sign-out", post(sign_in::sign_out))
        .route("/games/{game}/uploads", post(team_forms::upload).layer(upload_limit))
        .route("/games/{game}/urls", post(team_forms::enter_url).layer(short_form_limit))
        .route("/games/{game}/challenges", post(team_forms::challenge).layer(short_form_limit))
        .route("/versions/{id}/play", post(team_forms::choose))
        .merge(organiser::router())
        .fallback(async || ApiError::not_found("such page"))
        .layer(middleware::from_fn_with_state(contest.clone(), show_errors_as_pages))
}

async fn show_errors_as_pages(
    State(contest): State<Arc<Contest>>,
    request: Request,
    next: Next,
) -> Response {
    let headers = request.headers().clone();
    let response = next.run(request).await;
    let Some(ApiError { status, message }) = response.extensions().get().cloned() else {
        return response;
    };
    let Ok(caller) = Caller::identify(&contest, &headers) else {
        return response;
    };
    let title = status.canonical_reason().unwrap_or("Refused");
    let content = html! {
        h1 { (title) }
        section { p.bad role="alert" { (message) } }
    };
    (status, full_page(&caller, title, content)).into_response()
}
