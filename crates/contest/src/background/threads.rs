//! Starting and stopping the threads that do the background work.

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::Result;
use botyard_batch::Pool;

use super::checker::Checker;
use super::dispatcher::Dispatcher;
use super::rater::Rater;
use super::sleep::sleep_unless_stopped;
use crate::contest::Contest;

/// There are several, so that one long build does not hold up every other team.
const CHECKER_THREADS: usize = 3;
const WAIT_AFTER_ERROR: Duration = Duration::from_secs(5);

/// The running threads that check, play and rate.
pub struct BackgroundThreads(Vec<JoinHandle<()>>);

impl BackgroundThreads {
    /// The threads run until the contest is told to stop.
    pub fn start(contest: &Arc<Contest>, pool: Pool) -> Self {
        let mut dispatcher = Dispatcher::new(pool);
        let mut rater = Rater::default();
        let mut threads = vec![
            spawn_loop("playing", contest, move |contest| dispatcher.step(contest)),
            spawn_loop("rating", contest, move |contest| rater.step(contest)),
        ];
        let checker = Arc::new(Checker::default());
        for _ in 0..CHECKER_THREADS {
            let checker = checker.clone();
            threads.push(spawn_loop("checking", contest, move |contest| checker.step(contest)));
        }
        Self(threads)
    }

    /// Waits for the threads to end. A build or a fit that outlasts `grace_period` ends with the
    /// process, and is done again at the next start.
    pub fn finish(self, grace_period: Duration) -> Result<()> {
        let began = Instant::now();
        while !self.0.iter().all(JoinHandle::is_finished) && began.elapsed() < grace_period {
            thread::sleep(Duration::from_millis(5));
        }
        for thread in self.0 {
            if thread.is_finished() && thread.join().is_err() {
                anyhow::bail!("a part of the server panicked");
            }
        }
        Ok(())
    }
}

/// Repeats `step` on a new thread. An error such as a full disk may pass, so the step is tried
/// again. A panic stops the whole server, so that it can be started afresh.
fn spawn_loop(
    activity: &'static str,
    contest: &Arc<Contest>,
    mut step: impl FnMut(&Contest) -> Result<()> + Send + 'static,
) -> JoinHandle<()> {
    let contest = contest.clone();
    thread::spawn(move || {
        let _stops_on_panic = contest.stop.drop_guard_ref();
        while !contest.stop.is_cancelled() {
            if let Err(error) = step(&contest)
                && !contest.stop.is_cancelled()
            {
                let error = format!("{error:#}");
                tracing::error!(error, "{activity} failed, and will be tried again");
                sleep_unless_stopped(&contest.stop, WAIT_AFTER_ERROR);
            }
        }
    })
}
