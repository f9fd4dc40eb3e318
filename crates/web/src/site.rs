//! What the viewer's server can show: live matches, or a tournament's folder.

use std::path::Path;

use axum::extract::State;
use axum::response::{Html, Redirect, Response};
use axum::routing::get;
use axum::{Json, Router};
use botyard_core::InputError;
use botyard_referee::Registry;

use crate::responses::{as_json, respond_blocking};
use crate::tournament_matches::TournamentMatches;
use crate::{Disclosure, LiveMatches, page, viewer_routes};

/// All the routes of one server.
pub struct Site {
    pub(crate) router: Router,
}

/// The page at `/` on a site of live matches.
#[derive(Clone, Copy)]
pub enum Landing {
    FirstMatch,
    Lobby,
}

impl Site {
    /// The viewer of each of these matches, and the lobby.
    pub fn of_live_matches(matches: LiveMatches, landing: Landing) -> Self {
        let landing_page = match landing {
            Landing::FirstMatch => get(async || Redirect::temporary("/matches/1/")),
            Landing::Lobby => get(lobby_page),
        };
        let router = Router::new()
            .route("/", landing_page)
            .route("/lobby", get(lobby_status))
            .with_state(matches.clone())
            .merge(viewer_routes(matches));
        Self { router }
    }

    /// A tournament's report, and the viewer of each of its matches. The report is made anew for
    /// each visit, so a tournament can be followed while it is played.
    pub fn of_tournament(
        folder: &Path,
        games: Registry,
        disclosure: Disclosure,
    ) -> Result<Self, InputError> {
        let matches = TournamentMatches::open(folder, games, disclosure)?;
        let router = Router::new()
            .route("/", get(report_page))
            .with_state(matches.clone())
            .merge(viewer_routes(matches));
        Ok(Self { router })
    }
}

async fn lobby_page(State(matches): State<LiveMatches>) -> Html<String> {
    Html(page::lobby(matches.game))
}

async fn lobby_status(State(matches): State<LiveMatches>) -> Response {
    as_json(Json(matches.lobby_status()))
}

async fn report_page(State(matches): State<TournamentMatches>) -> Response {
    respond_blocking(move || matches.report().map(Html)).await
}
