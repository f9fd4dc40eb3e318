//! What the viewer's server can show: live matches, or a tournament's folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::{Html, Redirect, Response};
use axum::routing::get;
use botyard_batch::tournament;
use botyard_core::InputError;
use botyard_referee::{Game, Registry};

use crate::responses::{json, respond_blocking};
use crate::{
    Links, LiveMatches, MatchSource, PlaybackCache, SharedPlayback, page, report, viewer_routes,
};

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
    pub fn of_tournament(folder: &Path, games: Registry) -> Result<Self, InputError> {
        let results = tournament::read(folder)?;
        let matches = TournamentMatches {
            game: games.find(&results.manifest.config.game)?,
            folder: folder.to_owned(),
            playbacks: Arc::default(),
        };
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
    json(&matches.lobby_status())
}

async fn report_page(State(matches): State<TournamentMatches>) -> Response {
    respond_blocking(move || -> Result<_, InputError> {
        let results = tournament::read(&matches.folder)?;
        Ok(Html(report(&results, Links::Viewer)))
    })
    .await
}

/// The replays in a tournament's folder.
#[derive(Clone)]
struct TournamentMatches {
    game: &'static Game,
    folder: PathBuf,
    playbacks: Arc<PlaybackCache<u64>>,
}

impl TournamentMatches {
    fn load(&self, number: u64) -> Result<SharedPlayback, InputError> {
        let path = self.folder.join(tournament::replay_name(number));
        self.playbacks.get_or_load(number, self.game, || botyard_results::read_replay(&path))
    }
}

impl MatchSource for TournamentMatches {
    type Error = InputError;

    fn game(&self, number: u64) -> Result<&'static Game, InputError> {
        // The viewer's page is of no use if the replay cannot be read.
        self.load(number)?;
        Ok(self.game)
    }

    fn playback(&self, number: u64, _: &HeaderMap) -> Result<Option<SharedPlayback>, InputError> {
        Ok(Some(self.load(number)?))
    }
}
