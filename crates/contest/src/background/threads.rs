//! Starting and stopping the threads that do the background work.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use botyard_batch::{Pool, with_causes};

use super::checker::Checker;
use super::disk_watch::DiskWatch;
use super::dispatcher::Dispatcher;
use super::housekeeper::Housekeeper;
use super::rater::Rater;
use super::sleep::sleep_unless_stopped;
use crate::contest::Contest;
use crate::error::{ContestError, Result};

const WAIT_AFTER_ERROR: Duration = Duration::from_secs(5);

/// The running threads that check, play, rate and look after the disks.
pub struct BackgroundThreads {
    contest: Arc<Contest>,
    threads: Vec<JoinHandle<()>>,
    has_panicked: Arc<AtomicBool>,
}

impl BackgroundThreads {
    /// The threads run until the contest is told to stop.
    pub fn start(contest: &Arc<Contest>, pool: Pool) -> Self {
        let mut background =
            Self { contest: contest.clone(), threads: Vec::new(), has_panicked: Arc::default() };
        let mut dispatcher = Dispatcher::new(pool);
        background.spawn("playing", move |contest| dispatcher.step(contest));
        let mut rater = Rater::default();
        background.spawn("rating", move |contest| rater.step(contest));
        let mut checker = Checker::new();
        background.spawn("checking", move |contest| checker.step(contest));
        let mut housekeeper = Housekeeper::default();
        background.spawn("making room", move |contest| housekeeper.step(contest));
        let mut disk_watch = DiskWatch::default();
        background.spawn("watching the disks", move |contest| disk_watch.step(contest));
        background
    }

    /// Repeats `step` on a new thread. A panic stops the server, so that it can be started afresh.
    fn spawn(
        &mut self,
        activity: &'static str,
        mut step: impl FnMut(&Arc<Contest>) -> Result<()> + Send + 'static,
    ) {
        let contest = self.contest.clone();
        let has_panicked = self.has_panicked.clone();
        self.threads.push(thread::spawn(move || {
            let work = AssertUnwindSafe(|| repeat_until_stopped(activity, &contest, &mut step));
            if catch_unwind(work).is_err() {
                has_panicked.store(true, Ordering::SeqCst);
                contest.stop.cancel();
            }
        }));
    }

    /// Waits for the threads to end. A build or a fit that outlasts `grace_period` ends with the
    /// process, and is done again at the next start.
    pub fn finish(self, grace_period: Duration) -> Result<()> {
        let began = Instant::now();
        while !self.threads.iter().all(JoinHandle::is_finished) && began.elapsed() < grace_period {
            thread::sleep(Duration::from_millis(5));
        }
        if self.has_panicked.load(Ordering::SeqCst) {
            return Err(ContestError::Panicked);
        }
        Ok(())
    }
}

/// An error such as a full disk may pass, so a step that fails is tried again.
fn repeat_until_stopped(
    activity: &str,
    contest: &Arc<Contest>,
    mut step: impl FnMut(&Arc<Contest>) -> Result<()>,
) {
    while !contest.stop.is_cancelled() {
        if let Err(error) = step(contest)
            && !contest.stop.is_cancelled()
        {
            let error = with_causes(&error);
            tracing::error!(error, "{activity} failed, and will be tried again");
            sleep_unless_stopped(&contest.stop, WAIT_AFTER_ERROR);
        }
    }
}
