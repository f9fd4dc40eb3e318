//! Where jobs are played: the same for this machine's cores and for a fleet.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use botyard_bots::Bot;
use botyard_core::text::printable;
use botyard_referee::{MatchError, StopToken};

use crate::fleet::Fleet;
use crate::hold::HeldJobs;
use crate::local::LocalThreads;
use crate::{BatchError, FinishedJob, JobFailure, MatchJob, PlayedMatch, Resources};

/// A job that a machine fails to play is tried this many times in all.
const MOST_ATTEMPTS: u32 = 3;
/// After this many jobs in a row that could not be played, the rest would fail too.
const MOST_UNPLAYED_IN_A_ROW: usize = 10;
const POLL_TIMEOUT: Duration = Duration::from_millis(100);

/// Plays jobs, and gives each one back exactly once. Dropping it calls off the rest.
pub struct Pool {
    local: LocalThreads,
    fleet: Option<Fleet>,
    finished: Receiver<FinishedJob>,
    pending: HashMap<u64, PendingJob>,
    /// The pending jobs that have ended badly on this machine, which a shutdown may have caused.
    held: HeldJobs,
    /// How many of the pending jobs are with the fleet.
    remote_jobs: usize,
    stop: StopToken,
}

/// A job that has been submitted and has not come back.
struct PendingJob {
    job: Arc<MatchJob>,
    /// The number of the attempt that is under way, from 1.
    attempt: u32,
}

impl Pool {
    /// A fleet keeps what it has played for a pool that starts again with the same `identity`.
    pub fn start(
        resources: &Resources,
        identity: &str,
        stop: &StopToken,
    ) -> Result<Self, BatchError> {
        let (sender, finished) = mpsc::channel();
        let fleet = Fleet::join(&resources.nats, identity, sender.clone())?;
        let local = LocalThreads::start(resources.cores(), stop, sender);
        Ok(Self {
            local,
            fleet,
            finished,
            pending: HashMap::new(),
            held: HeldJobs::default(),
            remote_jobs: 0,
            stop: stop.clone(),
        })
    }

    /// How many jobs it takes to keep the pool busy.
    pub fn width(&self) -> usize {
        self.fleet.as_ref().map_or(self.local.count() + 1, Fleet::window) + self.held.count()
    }

    pub fn submit(&mut self, job: MatchJob) {
        self.dispatch(Arc::new(job), 1);
    }

    /// Gives the next job that comes back, or `None` if none does within a moment.
    pub fn poll(&mut self) -> Result<Option<FinishedJob>, BatchError> {
        let received = self.held.take_due().or_else(|| self.receive());
        if self.stop.is_cancelled() {
            return Err(BatchError::Interrupted);
        }
        let Some(finished) = received else { return Ok(None) };
        let PendingJob { job, attempt } =
            self.pending.remove(&finished.id).expect("a job comes back once");
        if self.fleet_for(&job).is_some() {
            self.remote_jobs -= 1;
        }
        match &finished.outcome {
            Err(JobFailure::Machine(cause)) if attempt < MOST_ATTEMPTS => {
                tracing::warn!("playing match {} again: {}", job.id, printable(cause));
                self.dispatch(job, attempt + 1);
                return Ok(None);
            }
            Err(JobFailure::Machine(cause) | JobFailure::BotRefused { cause, .. }) => {
                tracing::error!("match {} could not be played: {}", job.id, printable(cause));
            }
            Ok(_) | Err(JobFailure::Game(_)) => {}
        }
        Ok(Some(finished))
    }

    /// Waits a moment for a job to end, and gives it unless it is held. Workers hold their own.
    fn receive(&mut self) -> Option<FinishedJob> {
        let finished = self.finished.recv_timeout(POLL_TIMEOUT).ok()?;
        let is_local = self.fleet_for(&self.pending[&finished.id].job).is_none();
        if is_local && finished.outcome.as_ref().map_or(true, PlayedMatch::has_fault) {
            self.held.add(finished);
            return None;
        }
        Some(finished)
    }

    /// Plays the jobs as there is room for them, until `take` has had them all or breaks off.
    pub(crate) fn play_all(
        &mut self,
        mut jobs: impl Iterator<Item = MatchJob>,
        mut take: impl FnMut(FinishedJob) -> Result<ControlFlow<()>, BatchError>,
    ) -> Result<(), BatchError> {
        let mut unplayed_in_a_row = 0;
        loop {
            while self.has_room()
                && let Some(job) = jobs.next()
            {
                self.submit(job);
            }
            if self.pending.is_empty() {
                return Ok(());
            }
            let Some(finished) = self.poll()? else { continue };
            match finished.outcome {
                Ok(_) => unplayed_in_a_row = 0,
                Err(JobFailure::Machine(_)) => unplayed_in_a_row += 1,
                Err(JobFailure::BotRefused { .. }) => {}
                Err(failure @ JobFailure::Game(_)) => {
                    return Err(BatchError::Game(MatchError::game(failure)));
                }
            }
            if unplayed_in_a_row >= MOST_UNPLAYED_IN_A_ROW {
                return Err(BatchError::UnplayedInARow(unplayed_in_a_row));
            }
            if take(finished)?.is_break() {
                return Ok(());
            }
        }
    }

    /// Tells the user which bots play on this machine although there is a fleet.
    pub(crate) fn log_local_only_bots<'a>(&self, bots: impl IntoIterator<Item = &'a Bot>) {
        if self.fleet.is_none() {
            return;
        }
        for bot in bots.into_iter().filter(|bot| !bot.is_portable()) {
            tracing::info!("workers take no command or URL, so {} plays here", bot.label());
        }
    }

    fn has_room(&self) -> bool {
        let local_jobs = self.pending.len() - self.remote_jobs - self.held.count();
        !self.local.is_full(local_jobs)
            && self.fleet.as_ref().is_none_or(|fleet| self.remote_jobs < fleet.window())
    }

    /// The fleet, if there is one and it can take all of the job's bots.
    fn fleet_for(&self, job: &MatchJob) -> Option<&Fleet> {
        let fleet = self.fleet.as_ref()?;
        job.spec.bots.iter().all(Bot::is_portable).then_some(fleet)
    }

    fn dispatch(&mut self, job: Arc<MatchJob>, attempt: u32) {
        self.pending.insert(job.id, PendingJob { job: job.clone(), attempt });
        match self.fleet_for(&job) {
            Some(fleet) => {
                fleet.submit(job);
                self.remote_jobs += 1;
            }
            None => self.local.submit(job),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::Sender;

    use botyard_core::Status;

    use super::*;
    use crate::examples::{brief_job, played_match, pool};

    /// A pool without threads, and a sender through which the test finishes its jobs.
    fn pool_played_by_hand() -> (Pool, Sender<FinishedJob>) {
        let (sender, finished) = mpsc::channel();
        let mut pool = pool();
        pool.local = LocalThreads::start(0, &pool.stop, sender.clone());
        pool.finished = finished;
        (pool, sender)
    }

    fn failed(id: u64) -> FinishedJob {
        FinishedJob { id, outcome: Err(JobFailure::Machine("the disk is full".to_owned())) }
    }

    /// Polls until the job that was just finished is held no longer.
    fn poll_past_hold(pool: &mut Pool) -> Option<FinishedJob> {
        loop {
            let polled = pool.poll().unwrap();
            if pool.held.count() == 0 {
                return polled;
            }
        }
    }

    #[test]
    fn a_match_with_a_crash_is_held_while_others_pass_and_never_given_after_a_stop() {
        let (mut pool, finished) = pool_played_by_hand();
        let mut crashed = played_match(&[1, 2]);
        crashed.result.players[1].status = Status::Crashed;
        for (id, played) in [(1, crashed), (2, played_match(&[1, 2]))] {
            pool.submit(brief_job(id));
            finished.send(FinishedJob { id, outcome: Ok(played) }).unwrap();
        }
        let width = pool.width();
        assert!(pool.poll().unwrap().is_none());
        assert_eq!(pool.width(), width + 1);
        assert_eq!(pool.receive().unwrap().id, 2);
        pool.stop.cancel();
        assert!(pool.poll().is_err());
    }

    #[test]
    fn a_job_that_fails_twice_and_is_then_played_comes_back_once() {
        let (mut pool, finished) = pool_played_by_hand();
        pool.submit(brief_job(7));
        for _ in 0..2 {
            finished.send(failed(7)).unwrap();
            assert!(poll_past_hold(&mut pool).is_none());
        }
        finished.send(FinishedJob { id: 7, outcome: Ok(played_match(&[1, 2])) }).unwrap();
        assert!(pool.poll().unwrap().unwrap().outcome.is_ok());
        assert!(pool.pending.is_empty());
    }

    #[test]
    fn a_job_that_fails_three_times_comes_back_with_its_cause() {
        let (mut pool, finished) = pool_played_by_hand();
        pool.submit(brief_job(7));
        let mut attempt = || {
            finished.send(failed(7)).unwrap();
            poll_past_hold(&mut pool)
        };
        assert!(attempt().is_none());
        assert!(attempt().is_none());
        assert_eq!(attempt().unwrap().outcome.unwrap_err().to_string(), "the disk is full");
    }

    #[test]
    fn more_jobs_than_there_is_room_for_are_each_played_once() {
        let mut ids = Vec::new();
        let played = pool().play_all((0..40).map(brief_job), |finished| {
            assert!(finished.outcome.is_ok());
            ids.push(finished.id);
            Ok(ControlFlow::Continue(()))
        });
        played.unwrap();
        ids.sort_unstable();
        assert_eq!(ids, Vec::from_iter(0..40));
    }

    #[test]
    fn an_endless_run_ends_when_no_match_can_be_played() {
        let jobs = (0..).map(|id| {
            let mut job = brief_job(id);
            job.spec.settings = "no settings".into();
            job
        });
        let played = pool().play_all(jobs, |_| Ok(ControlFlow::Continue(())));
        assert!(matches!(played, Err(BatchError::UnplayedInARow(10))), "{played:?}");
    }

    #[test]
    fn a_pool_that_is_stopped_says_so() {
        let mut pool = pool();
        pool.submit(brief_job(1));
        pool.stop.cancel();
        assert!(pool.poll().is_err());
    }
}
