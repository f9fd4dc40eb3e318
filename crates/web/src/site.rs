//! What a viewer's server can show.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::{Html, Redirect};
use axum::routing::get;
use botyard_batch::tournament;
use botyard_core::InputError;
use botyard_runner::AnyGame;

use crate::screening::{self, Films, Programme, SharedFilm, json, off_thread};
use crate::{Gallery, Links, page, report};

pub struct Site(pub(crate) Router);

/// What a gallery's address alone leads to.
#[derive(Clone, Copy)]
pub enum Front {
    FirstMatch,
    Lobby,
}

impl Site {
    pub fn of_gallery(gallery: Gallery, front: Front) -> Self {
        type Shown = State<Gallery>;
        let front = match front {
            Front::FirstMatch => get(async || Redirect::temporary("/matches/1/")),
            Front::Lobby => get(async |State(gallery): Shown| Html(page::lobby(gallery.game))),
        };
        let lobby = get(async |State(gallery): Shown| json(&gallery.lobby()));
        let own = Router::new().route("/", front).route("/lobby", lobby);
        Self(own.with_state(gallery.clone()).merge(screening::routes(gallery)))
    }

    /// Its report is made anew for each visit, so it can be watched while it is played.
    pub fn of_tournament(folder: &Path) -> Result<Self, InputError> {
        let game = botyard_runner::game(&tournament::read(folder)?.manifest.config.game)?;
        let replays = Replays { game, folder: folder.to_owned(), films: Arc::default() };
        let front = async |State(Replays { folder, .. })| {
            off_thread(move || Ok(Html(report(&tournament::read(&folder)?, Links::Viewer)))).await
        };
        let own = Router::new().route("/", get(front)).with_state(replays.clone());
        Ok(Self(own.merge(screening::routes(replays))))
    }
}

#[derive(Clone)]
struct Replays {
    game: &'static dyn AnyGame,
    folder: PathBuf,
    films: Arc<Films<u64>>,
}

impl Programme for Replays {
    fn game(&self, number: u64) -> anyhow::Result<&'static dyn AnyGame> {
        self.film(number, &HeaderMap::new()).map(|_| self.game)
    }

    fn film(&self, number: u64, _: &HeaderMap) -> anyhow::Result<Option<SharedFilm>> {
        let path = self.folder.join(tournament::replay_name(number));
        self.films.get_or_make(number, || Ok(botyard_results::read_replay(&path)?)).map(Some)
    }
}
