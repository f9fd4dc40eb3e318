//! The contest's matches in the viewer.

use std::sync::Arc;

use axum::http::HeaderMap;
use botyard_referee::Game;
use botyard_web::{MatchSource, PlaybackCache, SharedPlayback};

use super::caller::Caller;
use super::error_response::ApiResult;
use crate::api_error::ApiError;
use crate::contest::Contest;

/// Gives the viewer the stored replays, each without the secrets that its caller may not see.
#[derive(Clone)]
pub struct ContestMatches {
    contest: Arc<Contest>,
    playbacks: Arc<PlaybackCache<PlaybackKey>>,
}

/// Callers share a playback only if they may see the same of its match.
#[derive(PartialEq, Eq, Hash)]
struct PlaybackKey {
    match_id: u64,
    hidden_seats: Vec<usize>,
}

impl ContestMatches {
    pub fn new(contest: Arc<Contest>) -> Self {
        Self { contest, playbacks: Arc::default() }
    }
}

impl MatchSource for ContestMatches {
    type Error = ApiError;

    fn home_name(&self) -> Option<&str> {
        Some(&self.contest.config.name)
    }

    fn game(&self, match_id: u64) -> ApiResult<&'static Game> {
        let played = self.contest.store.read(|db| {
            let played = db.played_match(match_id)?;
            // The viewer's page is of no use if the replay has been pruned.
            db.replay(match_id)?;
            Ok(played)
        })?;
        Ok(self.contest.config.registry.find(&played.game)?)
    }

    fn playback(&self, match_id: u64, headers: &HeaderMap) -> ApiResult<Option<SharedPlayback>> {
        let caller = Caller::identify(&self.contest, headers)?;
        let playback = caller.read(|db| {
            let played = db.played_match(match_id)?;
            let key = PlaybackKey { match_id, hidden_seats: caller.hidden_seats(&played) };
            let game = self.contest.config.registry.find(&played.game)?;
            self.playbacks.get_or_load(key, game, || caller.redacted_replay(db, &played))
        })?;
        Ok(Some(playback))
    }
}
