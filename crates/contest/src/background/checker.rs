//! Building and checking new versions.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use botyard_batch::{UrlClaim, wait_until_failure_stands, with_causes};
use botyard_bots::{MachineFault, PrepareError};
use botyard_core::Seed;
use botyard_core::text::printable;
use botyard_link::thread_pool::ThreadPool;
use botyard_referee::{MatchError, RunContext};
use itertools::Itertools;

use super::sleep::POLL_INTERVAL;
use crate::contest::Contest;
use crate::error::{ContestError, Result};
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
            let outcome = catch_unwind(AssertUnwindSafe(|| check_and_confirm(&contest, &version)));
            // Nobody listens once the server stops, and the next start checks the version again.
            let _ = sender.send(FinishedCheck { version, outcome });
        }));
    }
}

fn record(contest: &Contest, version: &Version, outcome: Result<CheckOutcome>) -> Result<()> {
    let CheckOutcome { status, output } = match outcome {
        Ok(outcome) => outcome,
        Err(_) if contest.stop.is_cancelled() => return Err(MatchError::Interrupted.into()),
        Err(error) if is_the_bots_fault(&error) => {
            CheckOutcome { status: CheckStatus::Failed, output: with_causes(&error) }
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

fn is_the_bots_fault(error: &ContestError) -> bool {
    match error {
        ContestError::Prepare(error) => error.is_the_bots_fault(),
        ContestError::Match(MatchError::Build(_)) => true,
        _ => false,
    }
}

fn machine_fault(error: &ContestError) -> Option<&MachineFault> {
    match error {
        ContestError::Prepare(PrepareError::Machine(fault))
        | ContestError::Match(MatchError::Machine(fault)) => Some(fault),
        _ => None,
    }
}

/// Leaves a version for later, after an error of this machine. The error may name this server's
/// paths, so only the log gets it whole.
fn postpone(contest: &Contest, version: &Version, error: &ContestError) -> Result<()> {
    tracing::error!(version = version.id, error = with_causes(error), "cannot check");
    contest.stalled_checks.note_failure(version.id);
    let missing_tool = match machine_fault(error) {
        Some(MachineFault::MissingToolchain(command)) => {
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

/// Gives a failure only once it is clear that no shutdown has caused it.
fn check_and_confirm(contest: &Contest, version: &Version) -> Result<CheckOutcome> {
    let outcome = build_and_check(contest, version);
    if !outcome.as_ref().is_ok_and(|outcome| outcome.status == CheckStatus::Ready) {
        wait_until_failure_stands(&contest.stop)?;
    }
    outcome
}

fn build_and_check(contest: &Contest, version: &Version) -> Result<CheckOutcome> {
    let game_config = contest.config.game(&version.game)?;
    let bot = contest.prepare_bot(version)?;
    let _claim = UrlClaim::wait_for(&bot);
    let build_output = bot.recognised.iter().chain([&bot.build_output]).join("\n");
    let context = RunContext { stop: contest.stop.clone(), events: None };
    let spec = game_config.match_spec(vec![bot], Seed(1));
    let mut report = botyard_devtools::check(&spec, &context)?;
    report.excuse_non_fatal_failures();
    let status = if report.is_ok() { CheckStatus::Ready } else { CheckStatus::Failed };
    let output = format!("{}\n\n{}", build_output.trim(), report.0.iter().join("\n"));
    Ok(CheckOutcome { status, output })
}

#[cfg(test)]
mod tests {
    use botyard_core::InputError;

    use super::*;
    use crate::testing::TestContest;

    /// Records a check that has ended with this error, and returns what its team is shown.
    fn record_error(test: &TestContest, error: impl Into<ContestError>) -> CheckOutcome {
        let id = test.add_version(test.add_team("Ada").id, CheckStatus::Checking);
        let version = test.read(|db| db.version(id));
        record(&test.contest, &version, Err(error.into())).unwrap();
        let status = test.read(|db| db.version(id)).status;
        CheckOutcome { status, output: test.read(|db| db.check_output(id)) }
    }

    #[test]
    fn a_version_fails_for_an_error_of_its_own() {
        let test = TestContest::new("[games.ants]");
        let outcome = record_error(&test, PrepareError::Input(InputError::new("no main file")));
        assert_eq!(outcome.status, CheckStatus::Failed);
        assert_eq!(outcome.output, "no main file");
    }

    #[test]
    fn an_error_of_this_machine_postpones_the_check_and_is_not_quoted() {
        let test = TestContest::new("[games.ants]");
        let outcome = record_error(&test, MatchError::machine("cannot read /srv/cache", "gone"));
        assert_eq!(outcome.status, CheckStatus::Checking);
        assert!(outcome.output.starts_with("The server cannot check it just now"));
        assert!(!outcome.output.contains("/srv/cache"));
    }

    #[test]
    fn a_team_is_told_which_toolchain_the_server_lacks() {
        let test = TestContest::new("[games.ants]");
        let fault = MachineFault::MissingToolchain("javac".to_owned());
        let outcome = record_error(&test, PrepareError::Machine(fault));
        assert_eq!(outcome.status, CheckStatus::Checking);
        assert!(outcome.output.contains(" It lacks `javac`. "), "{}", outcome.output);
    }
}
