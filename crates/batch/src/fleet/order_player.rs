//! A worker's way from an order to a played match: fetching the bots, trying them and playing.

use std::collections::HashSet;
use std::sync::Mutex;

use botyard_bots::bundle::{BotCache, BotRef};
use botyard_core::lock;
use botyard_link::thread_pool::PoolThread;
use botyard_runner::{AnyGame, Bot, MatchSpec, RunContext, SmokeTest, StopToken, smoke_test};

use super::wire::{JobOrder, JobOutcome};
use crate::error::{MatchError, missing_sandbox, with_causes};
use crate::job::JobError;
use crate::{MatchJob, PlayedMatch};

/// Gets the bundle with this hash from the run's bucket.
type FetchBundle<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>, String>;

/// Plays orders, on any number of threads at once.
pub struct OrderPlayer {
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
    #[error("{bot} does not start there: {reason}")]
    BotDoesNotStart { bot: String, reason: String },
    #[error(transparent)]
    Job(#[from] JobError),
}

impl From<MatchError> for PlayOrderError {
    fn from(error: MatchError) -> Self {
        Self::Job(error.into())
    }
}

impl OrderPlayer {
    pub fn new(stop: StopToken) -> Self {
        Self { bots: BotCache::default(), tested_bundles: Mutex::default(), stop }
    }

    /// Blocks until the match is over.
    pub fn play(&self, order: &JobOrder, fetch: FetchBundle, thread: PoolThread) -> JobOutcome {
        match self.try_to_play(order, fetch, thread) {
            Ok(played) => JobOutcome::Played(played),
            Err(PlayOrderError::Job(JobError::Match(error)))
                if missing_sandbox(&error).is_some() =>
            {
                JobOutcome::Refused(error.to_string())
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
        let ordered: MatchJob<BotRef> = serde_json::from_str(order.job.get())?;
        let game = botyard_runner::game(&ordered.spec.game).map_err(MatchError::from)?;
        let mut bots = Vec::new();
        for reference in &ordered.spec.bots {
            bots.push(self.bots.bot(reference, game, fetch).map_err(MatchError::from)?);
        }
        let spec = ordered.spec.with_bots(bots);
        for (reference, bot) in ordered.spec.bots.iter().zip(&spec.bots) {
            if let Some(bundle) = reference.bundle() {
                self.test_once(game, &spec, bot, bundle)?;
            }
        }
        // Builds have had all the cores.
        let _core = thread.own_core();
        let job = MatchJob { id: ordered.id, spec, wants_replay: ordered.wants_replay };
        Ok(job.play(&self.stop)?)
    }

    /// The coordinator has seen each bot start, so one that does not start lacks something here.
    fn test_once(
        &self,
        game: &dyn AnyGame,
        spec: &MatchSpec,
        bot: &Bot,
        bundle: &str,
    ) -> Result<(), PlayOrderError> {
        if lock(&self.tested_bundles).contains(bundle) {
            return Ok(());
        }
        let context = RunContext { stop: self.stop.clone(), events: None };
        if let SmokeTest::Failed { reason } = smoke_test(game, spec, bot, &context)? {
            return Err(PlayOrderError::BotDoesNotStart { bot: bot.label(), reason });
        }
        lock(&self.tested_bundles).insert(bundle.to_owned());
        Ok(())
    }
}
