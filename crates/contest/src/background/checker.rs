//! Building and checking new versions.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use anyhow::Result;
use botyard_batch::UrlClaim;
use botyard_bots::{MachineFault, PrepareError};
use botyard_core::Seed;
use botyard_core::text::printable;
use botyard_link::thread_pool::ThreadPool;
use botyard_referee::{MatchError, RunContext};
use itertools::Itertools;

use super::sleep::POLL_INTERVAL;
use crate::contest::Contest;
use crate::store::{CheckStatus, Version};

/// There are several, so that one long build does not hold up every other team.
const THREADS: usize = 3;

/// Hands the versions that are waiting to a pool of threads, and records how their checks went.
pub struct Checker {
    threads: ThreadPool,
    /// The teams that have a version being checked. A team gets one thread at a time.
    busy_teams: HashSet<Option<u64>>,
    sender: Sender<FinishedCheck>,
    receiver: Receiver<FinishedCheck>,
}

/// What a thread of the pool sends back.
struct FinishedCheck {
    version: Version,
    /// The check's outcome, unless the thread has panicked.
    outcome: thread::Result<Result<CheckOutcome>>,
}

/// Whether a version has passed, and the output that its team is shown.
struct CheckOutcome {
    status: CheckStatus,
    output: String,
}

impl Checker {
    pub fn new() -> Self {
        let (sender, receiver) = mpsc::channel();
        Self { threads: ThreadPool::start(THREADS), busy_teams: HashSet::new(), sender, receiver }
    }

    /// Starts the checks that are due, and waits a moment for one to end.
    pub fn step(&mut self, contest: &Arc<Contest>) -> Result<()> {
        for version in contest.store.read(|db| db.unchecked_versions())? {
            let has_free_thread = self.busy_teams.len() < self.threads.size();
            let is_team_busy = self.busy_teams.contains(&version.team);
            if has_free_thread && !is_team_busy && contest.stalled_checks.is_due(version.id) {
                self.start_check(contest.clone(), version);
            }
        }
        let Ok(finished) = self.receiver.recv_timeout(POLL_INTERVAL) else {
            return Ok(());
        };
        self.busy_teams.remove(&finished.version.team);
        let outcome = finished.outcome.unwrap_or_else(|panic| resume_unwind(panic));
        record(contest, &finished.version, outcome)
    }

    fn start_check(&mut self, contest: Arc<Contest>, version: Version) {
        self.busy_teams.insert(version.team);
        let sender = self.sender.clone();
        self.threads.submit(Box::new(move |_| {
            let outcome = catch_unwind(AssertUnwindSafe(|| build_and_check(&contest, &version)));
            // Nobody listens once the server stops, and the next start checks the version again.
            let _ = sender.send(FinishedCheck { version, outcome });
        }));
    }
}

fn record(contest: &Contest, version: &Version, outcome: Result<CheckOutcome>) -> Result<()> {
    let CheckOutcome { status, output } = match outcome {
        Ok(outcome) => outcome,
        Err(_) if contest.stop.is_cancelled() => return Err(MatchError::Interrupted.into()),
        Err(error) if error.downcast_ref().is_some_and(PrepareError::is_the_bots_fault) => {
            CheckOutcome { status: CheckStatus::Failed, output: format!("{error:#}") }
        }
        Err(error) => return postpone(contest, version, &error),
    };
    let output = output.trim().lines().map(printable).join("\n");
    contest.store.write(|db| db.record_check(version.id, status, &output))?;
    contest.stalled_checks.remove(version.id);
    let outcome = if status == CheckStatus::Ready { "ready" } else { "failed" };
    contest.metrics.count_check(outcome);
    tracing::info!(version = version.id, outcome, "checked");
    Ok(())
}

/// Leaves a version for later, after an error of this machine. The error may name this server's
/// paths, so only the log gets it whole.
fn postpone(contest: &Contest, version: &Version, error: &anyhow::Error) -> Result<()> {
    tracing::error!(version = version.id, error = format!("{error:#}"), "cannot check");
    contest.stalled_checks.note_failure(version.id);
    let missing_tool = match error.downcast_ref() {
        Some(PrepareError::Machine(MachineFault::MissingToolchain(command))) => {
            format!(" It lacks `{}`.", printable(command))
        }
        _ => String::new(),
    };
    let output = format!(
        "The server cannot check it just now, which is not the bot's fault.{missing_tool} It keeps \
         trying. Tell the organiser if this lasts."
    );
    contest.store.write(|db| db.record_check(version.id, CheckStatus::Checking, &output))
}

fn build_and_check(contest: &Contest, version: &Version) -> Result<CheckOutcome> {
    let game_config = contest.config.game(&version.game)?;
    let bot = contest.prepare_bot(version)?;
    let _claim = UrlClaim::wait_for(&bot);
    let build_output = bot.recognised.iter().chain([&bot.build_output]).join("\n");
    let context = RunContext { stop: contest.stop.clone(), events: None };
    let spec = game_config.match_spec(vec![bot], Seed(1));
    let mut report = botyard_devtools::check(&spec, &context)?;
    report.excuse_bearable_failures();
    let status = if report.is_ok() { CheckStatus::Ready } else { CheckStatus::Failed };
    let output = format!("{}\n\n{}", build_output.trim(), report.0.iter().join("\n"));
    Ok(CheckOutcome { status, output })
}
