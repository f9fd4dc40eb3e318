//! Playing jobs on this machine, each on a thread to itself.

use std::sync::Arc;
use std::sync::mpsc::Sender;

use botyard_link::thread_pool::{PoolThread, Task, ThreadPool};
use botyard_referee::StopToken;

use crate::{FinishedJob, JobFailure, MatchJob, UrlClaim};

/// A thread has this many jobs waiting for it or waiting to be collected, at most.
const JOBS_A_THREAD: usize = 8;
/// This many jobs may wait for a URL without counting against that limit.
const MOST_WAITING_FOR_URLS: usize = 256;

/// The threads that play a pool's jobs on this machine.
/// Dropping them calls off the matches in play, and waits until their bots are gone.
pub struct LocalThreads {
    threads: ThreadPool<LocalJob>,
    finished: Sender<FinishedJob>,
    stop: StopToken,
}

/// A job that waits for a thread, and for the URLs of its bots.
struct LocalJob {
    job: Arc<MatchJob>,
    urls: Option<UrlClaim>,
    finished: Sender<FinishedJob>,
    stop: StopToken,
}

impl LocalThreads {
    pub fn start(count: usize, stop: &StopToken, finished: Sender<FinishedJob>) -> Self {
        Self { threads: ThreadPool::start(count), finished, stop: stop.child_token() }
    }

    pub fn count(&self) -> usize {
        self.threads.size()
    }

    /// `pending` includes the results that nobody has taken yet, whose replays must not pile up.
    /// Jobs that wait for a URL count for little, so that the other cores find work behind them.
    pub fn is_full(&self, pending: usize) -> bool {
        let waiting_for_urls = self.threads.count_waiting(LocalJob::has_url);
        pending - waiting_for_urls.min(MOST_WAITING_FOR_URLS) >= JOBS_A_THREAD * self.count()
    }

    pub fn submit(&self, job: Arc<MatchJob>) {
        let finished = self.finished.clone();
        self.threads.submit(LocalJob { job, urls: None, finished, stop: self.stop.clone() });
    }
}

impl Drop for LocalThreads {
    fn drop(&mut self) {
        self.stop.cancel();
    }
}

impl LocalJob {
    fn has_url(&self) -> bool {
        self.job.spec.bots.iter().any(|bot| bot.url().is_some())
    }
}

impl Task for LocalJob {
    fn try_start(&mut self) -> bool {
        self.urls = UrlClaim::try_for(&self.job.spec.bots);
        self.urls.is_some()
    }

    fn run(self, thread: PoolThread) {
        if self.stop.is_cancelled() {
            return;
        }
        let _core = thread.own_core();
        let outcome = self.job.play(&self.stop).map_err(JobFailure::from);
        // Nobody listens once the pool is being dropped.
        let _ = self.finished.send(FinishedJob { id: self.job.id, outcome });
    }
}
