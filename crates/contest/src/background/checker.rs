//! Building and checking new versions.

use std::collections::HashSet;
use std::sync::Mutex;

use anyhow::Result;
use botyard_batch::UrlClaim;
use botyard_bots::{MachineFault, PrepareError};
use botyard_core::text::printable;
use botyard_core::{Seed, lock};
use botyard_referee::{MatchError, RunContext};
use itertools::Itertools;

use super::sleep::{POLL_INTERVAL, sleep_unless_stopped};
use crate::contest::Contest;
use crate::store::{CheckStatus, Version};

/// Checks the versions that are waiting. Several threads share one checker.
#[derive(Default)]
pub struct Checker {
    /// The teams that have a version being checked. A team gets one thread at a time.
    busy_teams: Mutex<HashSet<Option<u64>>>,
}

/// Whether a version has passed, and the output that its team is shown.
struct CheckOutcome {
    status: CheckStatus,
    output: String,
}

impl Checker {
    /// Checks one version, or waits a moment if there is none.
    pub fn step(&self, contest: &Contest) -> Result<()> {
        let Some(version) = self.claim_next(contest)? else {
            sleep_unless_stopped(&contest.stop, POLL_INTERVAL);
            return Ok(());
        };
        let outcome = check_and_record(contest, &version);
        lock(&self.busy_teams).remove(&version.team);
        outcome
    }

    /// Takes the earliest version that is due, and marks its team as busy.
    fn claim_next(&self, contest: &Contest) -> Result<Option<Version>> {
        let mut busy_teams = lock(&self.busy_teams);
        for version in contest.store.read(|db| db.unchecked_versions())? {
            if contest.stalled_checks.is_due(version.id) && !busy_teams.contains(&version.team) {
                busy_teams.insert(version.team);
                return Ok(Some(version));
            }
        }
        Ok(None)
    }
}

fn check_and_record(contest: &Contest, version: &Version) -> Result<()> {
    let CheckOutcome { status, output } = match build_and_check(contest, version) {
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
