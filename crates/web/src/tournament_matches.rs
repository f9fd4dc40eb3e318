//! The report and the replays in a tournament's folder, for a server.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use axum::http::HeaderMap;
use axum::response::Response;
use botyard_batch::tournament::{self, replay_name};
use botyard_core::{InputError, Replay};
use botyard_referee::{Game, Registry};

use crate::playback::{Playback, Question};
use crate::report::entrant_names;
use crate::{Disclosure, Links, MatchSource, ReplayCache, report};

/// A tournament's folder. Clones share the replays that have been read.
#[derive(Clone)]
pub struct TournamentMatches {
    folder: Arc<TournamentFolder>,
    cache: Arc<ReplayCache<(u64, String)>>,
}

struct TournamentFolder {
    game: &'static Game,
    path: PathBuf,
    disclosure: Disclosure,
    /// The name that the report shows for each entrant, by the name that it has played under.
    shown_names: HashMap<String, String>,
}

impl TournamentMatches {
    pub fn open(path: &Path, games: Registry, disclosure: Disclosure) -> Result<Self, InputError> {
        let manifest = tournament::read(path)?.manifest;
        let names = manifest.entrants.iter().map(|entrant| entrant.name.clone());
        let folder = TournamentFolder {
            game: games.find(&manifest.config.game)?,
            path: path.to_owned(),
            disclosure,
            shown_names: names.zip(entrant_names(&manifest, disclosure)).collect(),
        };
        let cache = ReplayCache::new(&std::env::temp_dir());
        Ok(Self { folder: Arc::new(folder), cache: Arc::new(cache) })
    }

    /// The report on the results so far.
    pub fn report(&self) -> io::Result<String> {
        let folder = &self.folder;
        let results = tournament::read(&folder.path);
        let results = results.map_err(|error| folder.cannot_read("the results", error))?;
        Ok(report(&results, Links::Viewer, folder.disclosure))
    }
}

impl TournamentFolder {
    fn load(&self, number: u64) -> io::Result<Playback> {
        let replay = self.read_replay(number);
        let replay = replay.map_err(|error| self.cannot_read(&replay_name(number), error))?;
        Playback::of_replay(self.game, &replay).map_err(io::Error::other)
    }

    fn read_replay(&self, number: u64) -> Result<Replay, InputError> {
        let replay = botyard_results::read_replay(&self.path.join(replay_name(number)))?;
        if self.disclosure == Disclosure::Everything {
            return Ok(replay);
        }
        self.game.info.check_players(replay.result.players.len())?;
        let mut public = replay.to_public(&*self.game.rules)?;
        let players = replay.result.players.iter().zip(&public.result.players);
        let names = players
            .map(|(player, public)| self.shown_names.get(&player.name).unwrap_or(&public.name));
        public.rename(names.cloned().collect());
        Ok(public)
    }

    /// The error for a visitor. Only the log has the whole of it if it may name a private path.
    fn cannot_read(&self, what: &str, error: InputError) -> io::Error {
        if self.disclosure == Disclosure::Everything {
            return io::Error::other(error);
        }
        tracing::warn!("{error}");
        io::Error::other(format!("cannot read {what}"))
    }
}

impl MatchSource for TournamentMatches {
    type Error = io::Error;

    fn edition(&self, number: u64) -> String {
        let file = self.folder.path.join(replay_name(number)).metadata();
        let modified = file.and_then(|file| file.modified()).unwrap_or(UNIX_EPOCH);
        modified.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos().to_string()
    }

    async fn game(&self, number: u64) -> io::Result<&'static Game> {
        // The viewer's page is of no use without the replay.
        let name = replay_name(number);
        if !self.folder.path.join(&name).exists() {
            return Err(io::Error::other(format!("there is no {name}")));
        }
        Ok(self.folder.game)
    }

    async fn answer(
        &self,
        number: u64,
        question: Question,
        headers: &HeaderMap,
    ) -> io::Result<Response> {
        self.game(number).await?;
        let folder = self.folder.clone();
        let key = (number, self.edition(number));
        let answer = self.cache.answer(key, question, move || folder.load(number)).await?;
        Ok(answer.into_response(headers))
    }
}
