//! A worker's way from an order to a played match: fetching the bots, trying them and playing.

use std::collections::HashSet;
use std::sync::Mutex;

use botyard_bots::Bot;
use botyard_bots::bundle::BotCache;
use botyard_core::lock;
use botyard_devtools::{SmokeTest, smoke_test};
use botyard_link::thread_pool::PoolThread;
use botyard_referee::{MatchError, MatchSpec, Registry, RunContext, StopToken};

use super::portable_job::{PortableJob, VersionMismatch};
use super::wire::{JobOrder, JobOutcome, own_protocol};
use crate::PlayedMatch;
use crate::error::{missing_sandbox, with_causes};

/// Gets the bundle with this hash from the run's bucket.
type FetchBundle<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>, String>;

/// Plays orders, on any number of threads at once.
pub struct OrderPlayer {
    games: Registry,
    bots: BotCache,
    /// The bundles whose bots have been seen to start on this machine.
    tested_bundles: Mutex<HashSet<String>>,
    stop: StopToken,
}

/// Why a worker could not play an order. It is never a bot's fault.
#[derive(Debug, thiserror::Error)]
enum PlayOrderError {
    #[error(transparent)]
    Malformed(#[from] serde_json::Error),
    #[error(transparent)]
    OtherVersion(#[from] VersionMismatch),
    #[error("{bot} does not start there: {reason}")]
    BotDoesNotStart { bot: String, reason: String },
    #[error(transparent)]
    Match(#[from] MatchError),
}

impl OrderPlayer {
    pub fn new(games: Registry, stop: StopToken) -> Self {
        Self { games, bots: BotCache::default(), tested_bundles: Mutex::default(), stop }
    }

    /// Checks that this worker has the order's game, and can read its job.
    pub fn check_protocol(&self, order: &JobOrder) -> Result<(), VersionMismatch> {
        let has_game = self.games.find(&order.game).is_ok();
        let own = if has_game { own_protocol() } else { "none".to_owned() };
        if own == order.protocol {
            return Ok(());
        }
        let wanted = order.protocol.clone();
        Err(VersionMismatch::Rules { game: order.game.clone(), own, wanted })
    }

    /// Blocks until the match is over.
    pub fn play(&self, order: &JobOrder, fetch: FetchBundle, thread: PoolThread) -> JobOutcome {
        match self.try_to_play(order, fetch, thread) {
            Ok(played) => JobOutcome::Played(played),
            Err(PlayOrderError::OtherVersion(mismatch)) => {
                JobOutcome::Refused(mismatch.to_string())
            }
            Err(PlayOrderError::Match(error)) if missing_sandbox(&error).is_some() => {
                JobOutcome::Refused(error.to_string())
            }
            Err(PlayOrderError::Match(error)) if error.is_the_games_fault() => {
                JobOutcome::GameFailed(with_causes(&error))
            }
            Err(error) => JobOutcome::Failed(with_causes(&error)),
        }
    }

    fn try_to_play(
        &self,
        order: &JobOrder,
        fetch: FetchBundle,
        thread: PoolThread,
    ) -> Result<PlayedMatch, PlayOrderError> {
        let ordered: PortableJob = serde_json::from_str(order.job.get())?;
        let game = self.games.find(&order.game).map_err(MatchError::from)?;
        ordered.check_versions(game)?;
        let mut bots = Vec::new();
        for reference in &ordered.bots {
            bots.push(self.bots.bot(reference, game, fetch).map_err(MatchError::from)?);
        }
        let job = ordered.to_job(game, bots);
        for (reference, bot) in ordered.bots.iter().zip(&job.spec.bots) {
            if let Some(bundle) = reference.bundle() {
                self.test_once(&job.spec, bot, bundle)?;
            }
        }
        // Only the match keeps to one core. Builds may use them all.
        let _core = thread.own_core();
        Ok(job.play(&self.stop)?)
    }

    /// The coordinator has seen each bot start, so one that does not start lacks something here.
    fn test_once(&self, spec: &MatchSpec, bot: &Bot, bundle: &str) -> Result<(), PlayOrderError> {
        if lock(&self.tested_bundles).contains(bundle) {
            return Ok(());
        }
        let context = RunContext { stop: self.stop.clone(), events: None };
        if let SmokeTest::Failed { reason } = smoke_test(spec, bot, &context)? {
            return Err(PlayOrderError::BotDoesNotStart { bot: bot.label(), reason });
        }
        lock(&self.tested_bundles).insert(bundle.to_owned());
        Ok(())
    }
}
