//! The threads that check, play and rate.

mod checker;
mod matchmaker;
mod rater;
mod stalled;
mod steward;

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::Result;
use botyard_batch::Pool;
use botyard_runner::StopToken;

use crate::contest::Contest;
use rater::Rater;
pub use stalled::StalledChecks;
use steward::Steward;

/// So that one long build does not hold up every other team.
const CHECKERS: usize = 3;
const GLANCE: Duration = Duration::from_millis(100);

pub struct Arena(Vec<JoinHandle<()>>);

pub fn start(contest: &Arc<Contest>, pool: Pool) -> Arena {
    let (mut steward, mut rater) = (Steward::new(pool), Rater::default());
    let mut threads = vec![
        keep_going("playing", contest, move |contest| steward.step(contest)),
        keep_going("rating", contest, move |contest| rater.step(contest)),
    ];
    let busy_teams = Arc::new(Mutex::new(HashSet::new()));
    for busy_teams in vec![busy_teams; CHECKERS] {
        threads.push(keep_going("checking", contest, move |contest| {
            checker::step(contest, &busy_teams)
        }));
    }
    Arena(threads)
}

impl Arena {
    /// A build or a fit that outlasts `grace` ends with the process, and is done again next time.
    pub fn finish(self, grace: Duration) -> Result<()> {
        let began = Instant::now();
        while !self.0.iter().all(JoinHandle::is_finished) && began.elapsed() < grace {
            thread::sleep(Duration::from_millis(5));
        }
        let mut finished = self.0.into_iter().filter(JoinHandle::is_finished);
        anyhow::ensure!(
            finished.all(|thread| thread.join().is_ok()),
            "a part of the server panicked"
        );
        Ok(())
    }
}

/// A full disk passes, so an error is waited out. A panic stops the server, to be started afresh.
fn keep_going(
    work: &'static str,
    contest: &Arc<Contest>,
    mut step: impl FnMut(&Contest) -> Result<()> + Send + 'static,
) -> JoinHandle<()> {
    let contest = contest.clone();
    thread::spawn(move || {
        let _stops_on_panic = contest.stop.drop_guard_ref();
        while !contest.stop.is_cancelled() {
            if let Some(error) = step(&contest).err().filter(|_| !contest.stop.is_cancelled()) {
                tracing::error!(
                    error = format!("{error:#}"),
                    "{work} failed, and will be tried again"
                );
                rest(&contest.stop, Duration::from_secs(5));
            }
        }
    })
}

fn rest(stop: &StopToken, time: Duration) {
    let began = Instant::now();
    while !stop.is_cancelled() && began.elapsed() < time {
        thread::sleep(GLANCE);
    }
}
