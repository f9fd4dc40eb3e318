//! The list of the organiser's routes.

use std::sync::Arc;

use axum::Router;
use axum::routing::{get, post};

use super::{deadline, overview, team_changes, tokens};
use crate::contest::Contest;

pub fn router() -> Router<Arc<Contest>> {
    Router::new()
        .route("/organiser", get(overview::page))
        .route("/organiser/deadline", get(deadline::confirm).post(deadline::change))
        .route("/organiser/teams", post(tokens::add_teams))
        .route("/organiser/teams/{id}", get(team_changes::confirm).post(team_changes::change))
        .route("/organiser/tokens", get(tokens::page))
        .route("/organiser/tokens.csv", get(tokens::spreadsheet))
}
