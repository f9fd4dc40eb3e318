//! The replays in a tournament's folder, for a server.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use axum::http::HeaderMap;
use axum::response::Response;
use botyard_batch::tournament::replay_name;
use botyard_core::InputError;
use botyard_referee::{Game, Registry};

use crate::playback::{Playback, Question};
use crate::{Disclosure, MatchSource, ReplayCache, TournamentReplays};

/// A tournament's folder. Clones share the replays that have been read.
#[derive(Clone)]
pub struct TournamentMatches {
    folder: Arc<TournamentFolder>,
    cache: Arc<ReplayCache<(u64, String)>>,
}

struct TournamentFolder {
    games: Registry,
    path: PathBuf,
    disclosure: Disclosure,
}

impl TournamentMatches {
    pub fn new(path: &Path, games: Registry, disclosure: Disclosure) -> Self {
        let folder = TournamentFolder { games, path: path.to_owned(), disclosure };
        let cache = ReplayCache::new(&std::env::temp_dir());
        Self { folder: Arc::new(folder), cache: Arc::new(cache) }
    }
}

impl TournamentFolder {
    /// They are opened for each use, as the folder may have been made anew with other bots.
    fn replays(&self) -> io::Result<TournamentReplays> {
        let replays = TournamentReplays::open(&self.path, self.games, self.disclosure);
        replays.map_err(|error| self.disclosure.error_for_visitor("the tournament", error))
    }

    fn load(&self, number: u64) -> io::Result<Playback> {
        let replays = self.replays()?;
        let for_visitor = |error| self.disclosure.error_for_visitor(&replay_name(number), error);
        let stored = replays.read(number).map_err(for_visitor)?;
        stored.load().map_err(|error| for_visitor(InputError::new(error)))
    }

    fn check_has_replay(&self, number: u64) -> io::Result<()> {
        let name = replay_name(number);
        if !self.path.join(&name).exists() {
            return Err(io::Error::other(format!("there is no {name}")));
        }
        Ok(())
    }
}

impl MatchSource for TournamentMatches {
    type Error = io::Error;

    fn edition(&self, number: u64) -> String {
        let file = self.folder.path.join(replay_name(number)).metadata();
        let modified = file.and_then(|file| file.modified()).unwrap_or(UNIX_EPOCH);
        modified.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos().to_string()
    }

    fn home_name(&self) -> Option<&str> {
        Some("Report")
    }

    async fn game(&self, number: u64) -> io::Result<&'static Game> {
        // The viewer's page is of no use without the replay.
        self.folder.check_has_replay(number)?;
        Ok(self.folder.replays()?.game)
    }

    async fn answer(
        &self,
        number: u64,
        question: Question,
        headers: &HeaderMap,
    ) -> io::Result<Response> {
        self.folder.check_has_replay(number)?;
        let folder = self.folder.clone();
        let key = (number, self.edition(number));
        let answer = self.cache.answer(key, question, move || folder.load(number)).await?;
        Ok(answer.into_response(headers))
    }
}
