//! Is the newer bot stronger? Pairs of matches go into a sequential test until it knows.

mod findings;
mod pairing;

use std::ops::ControlFlow;

use botyard_bots::{Bot, BotSpec, PrepareOptions};
use botyard_referee::{MatchSpec, StopToken, fresh_seed};
use botyard_stats::sprt::{Bounds, Verdict};
pub use findings::{Findings, WorstMap};
use pairing::{PairQueue, Pairing};

use crate::entrants::{PreparedEntrant, prepare_entrants};
use crate::{BatchError, JobFailure, MatchJob, Pool, Resources};

/// A comparison of two bots, as the user has asked for it.
pub struct Comparison<'a> {
    /// What all matches share. It has no bots, and the pairs' seeds follow from its seed.
    pub spec: MatchSpec,
    /// The newer bot, the older one, and any others that both play instead of each other.
    pub bots: Vec<BotSpec<'a>>,
    pub options: PrepareOptions,
    pub bounds: Bounds,
    pub max_pairs: u64,
}

impl Comparison<'_> {
    /// Plays until there is a verdict or nothing new, and calls `progress` after each pair.
    pub fn run(
        &self,
        resources: &Resources,
        stop: &StopToken,
        mut progress: impl FnMut(&Findings),
    ) -> Result<Findings, BatchError> {
        let mut pool = Pool::start(resources, &fresh_seed().0.to_string(), stop)?;
        let bots = self.prepare_bots(resources, stop)?;
        pool.log_local_only_bots(&bots);

        let pairing = Pairing::of(bots.len());
        let mut findings = Findings::new(pairing, self.spec.map.is_some());
        let mut queue = PairQueue::new(pairing);
        let most_matches = self.max_pairs.saturating_mul(pairing.matches_in_a_pair());
        let jobs = (0..most_matches).map(|id| self.job(id, pairing, &bots));
        let played = pool.play_all(jobs, |finished| {
            if let Err(JobFailure::BotRefused { cause, .. }) = finished.outcome {
                return Err(BatchError::BotRefused(cause));
            }
            queue.insert(finished.id, finished.outcome.ok().map(|played| played.result));
            while let Some(pair) = queue.next_pair() {
                findings.add(&pair, self.bounds);
                progress(&findings);
                if findings.verdict != Verdict::Undecided || findings.only_repeats_are_left() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            Ok(ControlFlow::Continue(()))
        });
        match played {
            Err(BatchError::Interrupted) => findings.was_interrupted = true,
            outcome => outcome?,
        }
        Ok(findings)
    }

    fn prepare_bots(
        &self,
        resources: &Resources,
        stop: &StopToken,
    ) -> Result<Vec<Bot>, BatchError> {
        let entrants =
            prepare_entrants(&self.bots, &self.spec, &self.options, resources.cores(), stop)?;
        let mut bots = Vec::new();
        for PreparedEntrant { name, bot, .. } in entrants {
            let bot = match bot {
                Ok(bot) => bot,
                Err(failure) => {
                    return Err(BatchError::BotCannotPlay { name, source: failure.into() });
                }
            };
            if !bot.is_portable() && bot.url().is_none() {
                tracing::info!("{name} is a command and cannot be copied; leave its files alone");
            }
            bots.push(bot.named(&name));
        }
        Ok(bots)
    }

    fn job(&self, id: u64, pairing: Pairing, bots: &[Bot]) -> MatchJob {
        let seated = pairing.seats(id).map(|bot| bots[bot].clone());
        let mut spec = self.spec.with_bots(seated.into());
        spec.seed = self.spec.seed.for_map(id / pairing.matches_in_a_pair());
        MatchJob { id, spec, wants_replay: false }
    }
}
