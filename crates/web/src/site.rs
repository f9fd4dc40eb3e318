//! What the viewer's server can show: live matches, or a tournament's folder.

use std::path::Path;

use axum::response::{Html, Redirect};
use axum::routing::get;
use axum::{Json, Router};
use botyard_core::InputError;
use botyard_referee::{Game, Registry};

use crate::responses::as_json;
use crate::served_report::{ServedReport, report_page};
use crate::tournament_matches::TournamentMatches;
use crate::{Disclosure, LiveMatches, LobbyStatus, page, viewer_routes};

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
        let landing_routes = match landing {
            Landing::FirstMatch => {
                Router::new().route("/", get(async || Redirect::temporary("/matches/1/")))
            }
            Landing::Lobby => {
                let matches = matches.clone();
                lobby_routes(matches.game, move || matches.lobby_status())
            }
        };
        Self { router: landing_routes.merge(viewer_routes(matches)) }
    }

    /// A tournament's report, and the viewer of each of its matches. Both follow the folder, so a
    /// tournament can be watched while it is played.
    pub fn of_tournament(
        folder: &Path,
        games: Registry,
        disclosure: Disclosure,
    ) -> Result<Self, InputError> {
        let report = ServedReport::open(folder, disclosure)?;
        let matches = TournamentMatches::new(folder, games, disclosure);
        let router = Router::new()
            .route("/", get(report_page))
            .with_state(report)
            .merge(viewer_routes(matches));
        Ok(Self { router })
    }
}

/// The lobby page, and the status that it keeps asking for.
pub(crate) fn lobby_routes(
    game: &'static Game,
    status: impl Fn() -> LobbyStatus + Clone + Send + Sync + 'static,
) -> Router {
    Router::new()
        .route("/", get(async move || Html(page::lobby(game))))
        .route("/lobby", get(move || std::future::ready(as_json(Json(status())))))
}
