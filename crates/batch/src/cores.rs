//! Playing jobs on this machine, each on a thread to itself.

use std::collections::VecDeque;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use botyard_link::OwnCore;
use botyard_runner::StopToken;

use crate::{FinishedJob, MatchJob, UrlClaim, lock};

/// Dropping it calls off the matches in play, and waits until their bots are gone.
pub struct Cores {
    queue: Arc<Queue>,
    threads: Vec<JoinHandle<()>>,
}

struct Queue {
    jobs: Mutex<VecDeque<Arc<MatchJob>>>,
    changed: Condvar,
    stop: StopToken,
}

impl Cores {
    pub fn start(count: usize, stop: &StopToken, done: &Sender<FinishedJob>) -> Self {
        let (jobs, changed) = Default::default();
        let queue = Arc::new(Queue { jobs, changed, stop: stop.child_token() });
        let start = |job| {
            let (queue, done) = (queue.clone(), done.clone());
            thread::spawn(move || {
                let _core = OwnCore::for_job(job, count);
                while let Some((job, _claim)) = queue.take() {
                    let outcome = job.play(&queue.stop).map_err(|error| format!("{error:#}"));
                    // Nobody listens once the pool is being dropped.
                    let _ = done.send(FinishedJob { id: job.id, outcome });
                }
            })
        };
        Self { threads: (0..count).map(start).collect(), queue }
    }

    pub fn count(&self) -> usize {
        self.threads.len()
    }

    /// `pending` includes the results that nobody has taken yet, whose replays must not pile up.
    /// Jobs that wait for a URL count for little, so that the other cores find work behind them.
    pub fn is_full(&self, pending: usize) -> bool {
        const MOST_WAITING: usize = 256;
        let jobs = lock(&self.queue.jobs);
        let waiting = jobs.iter().filter(|job| job.spec.bots.iter().any(|bot| bot.url().is_some()));
        pending - waiting.count().min(MOST_WAITING) >= 8 * self.count()
    }

    pub fn submit(&self, job: Arc<MatchJob>) {
        lock(&self.queue.jobs).push_back(job);
        self.queue.changed.notify_one();
    }
}

impl Queue {
    fn take(&self) -> Option<(Arc<MatchJob>, UrlClaim)> {
        let mut jobs = lock(&self.jobs);
        while !self.stop.is_cancelled() {
            let claim =
                |(at, job): (usize, &Arc<MatchJob>)| Some((at, UrlClaim::try_for(&job.spec.bots)?));
            if let Some((at, claim)) = jobs.iter().enumerate().find_map(claim) {
                return Some((jobs.remove(at)?, claim));
            }
            jobs = if jobs.is_empty() {
                self.changed.wait(jobs).unwrap_or_else(PoisonError::into_inner)
            } else {
                let woken = self.changed.wait_timeout(jobs, UrlClaim::PAUSE);
                woken.unwrap_or_else(PoisonError::into_inner).0
            };
        }
        None
    }
}

impl Drop for Cores {
    fn drop(&mut self) {
        self.queue.stop.cancel();
        lock(&self.queue.jobs).clear();
        self.queue.changed.notify_all();
        // A thread's panic has been reported already.
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}
