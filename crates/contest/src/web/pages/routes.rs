//! The list of the pages' routes.

use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};

use super::{
    downloads, finals, front, kits, ladder, manual, matches, organiser, rules, sign_in, start,
    team, team_forms, version,
};
use crate::api_error::ApiError;
use crate::contest::Contest;
use crate::upload;

/// The most that a multipart form adds to the size of its file.
const FORM_OVERHEAD_BYTES: usize = 4096;
/// What a team types into a form is kept in memory for a while.
const SHORT_FORM_BYTES: usize = 4096;

pub fn router() -> Router<Arc<Contest>> {
    let upload_limit = DefaultBodyLimit::max(upload::MAX_BYTES + FORM_OVERHEAD_BYTES);
    let short_form_limit = DefaultBodyLimit::max(SHORT_FORM_BYTES);
    Router::new()
        .route("/", get(front::page))
        .route("/start", get(start::choice_page))
        .route("/start/{game}", get(start::page))
        .route("/kits/{game}/{file}", get(kits::download))
        .route("/downloads", get(downloads::page))
        .route("/downloads/{file}", get(downloads::file))
        .route("/manual/{*path}", get(manual::page))
        .route("/finals/{id}", get(finals::page))
        .route("/matches", get(matches::page))
        .route("/matches/{number}", get(matches::add_slash))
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
}
