//! The contest's replays, in the viewer and as downloads.

use std::io;
use std::sync::Arc;

use axum::http::HeaderMap;
use axum::response::Response;
use botyard_core::{Audience, RedactError, write_redacted};
use botyard_referee::Game;
use botyard_web::playback::{Playback, Question};
use botyard_web::{MatchSource, ReplayCache};
use tokio::sync::Semaphore;

use super::caller::Caller;
use super::error_response::ApiResult;
use crate::api_error::ApiError;
use crate::contest::Contest;
use crate::error::Result;
use crate::store::replay_is_gone;

/// Of a larger input, a team's download has only what is public, as it takes too much memory.
const MAX_PRIVATE_INPUT_BYTES: usize = 8 << 20;
/// How many spectators look their match up at a time. The pages need the database too.
const MAX_LOOKUPS: usize = 2;

/// Gives out the stored replays, each without the secrets that its caller may not see.
#[derive(Clone)]
pub struct ContestMatches {
    contest: Arc<Contest>,
    cache: Arc<ReplayCache<ReplayKey>>,
    lookups: Arc<Semaphore>,
}

/// Callers share work only if they may see the same of its match.
#[derive(Clone, PartialEq, Eq, Hash)]
struct ReplayKey {
    match_id: u64,
    audience: Audience,
}

/// A match whose replay is still there, as one caller may see it.
struct FoundMatch {
    game: &'static Game,
    key: ReplayKey,
    /// Whether nothing in it is private from the caller.
    is_whole: bool,
}

impl ContestMatches {
    pub fn new(contest: Arc<Contest>) -> Self {
        let cache = Arc::new(ReplayCache::new(contest.store.folder()));
        Self { contest, cache, lookups: Arc::new(Semaphore::new(MAX_LOOKUPS)) }
    }

    async fn find(&self, match_id: u64, headers: &HeaderMap) -> ApiResult<FoundMatch> {
        let _permit = self.lookups.acquire().await.expect("it is never closed");
        let caller = Caller::identify(&self.contest, headers)?;
        let played = caller.read(|db| db.played_match(match_id))?;
        if !played.has_replay {
            return Err(replay_is_gone());
        }
        let audience = caller.audience(&played);
        Ok(FoundMatch {
            game: self.contest.config.registry.find(&played.game)?,
            is_whole: played.players.iter().all(|player| audience.owns(player.seat)),
            key: ReplayKey { match_id, audience },
        })
    }

    /// A response whose body is the replay's file. The headers tell who is asking.
    pub async fn download(&self, match_id: u64, headers: &HeaderMap) -> ApiResult<Response> {
        let FoundMatch { game, key, is_whole } = self.find(match_id, headers).await?;
        let audience = key.audience.clone();
        let contest = self.contest.clone();
        let file = self.cache.download(key, move |file| -> Result<()> {
            let mut stored = contest.store.replay_reader(match_id);
            if is_whole {
                io::copy(&mut stored, file).map_err(RedactError::Io)?;
                return Ok(());
            }
            Ok(write_redacted(&*game.rules, &mut stored, &audience, MAX_PRIVATE_INPUT_BYTES, file)?)
        });
        Ok(file.await?.into_response(headers))
    }
}

impl MatchSource for ContestMatches {
    type Error = ApiError;

    fn home_name(&self) -> Option<&str> {
        Some(&self.contest.config.name)
    }

    async fn game(&self, match_id: u64) -> ApiResult<&'static Game> {
        Ok(self.find(match_id, &HeaderMap::new()).await?.game)
    }

    async fn answer(
        &self,
        match_id: u64,
        question: Question,
        headers: &HeaderMap,
    ) -> ApiResult<Response> {
        let FoundMatch { game, key, .. } = self.find(match_id, headers).await?;
        let audience = key.audience.clone();
        let contest = self.contest.clone();
        let answer = self.cache.answer(key, question, move || -> Result<_> {
            let mut stored = contest.store.replay_reader(match_id);
            Ok(Playback::of_redacted(game, &mut stored, &audience)?)
        });
        Ok(answer.await?.into_response(headers))
    }
}
