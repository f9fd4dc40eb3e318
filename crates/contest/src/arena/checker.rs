//! Building and checking new versions.

use std::collections::HashSet;
use std::sync::Mutex;

use anyhow::Result;
use botyard_batch::UrlClaim;
use botyard_bots::{MachineFault, PrepareError};
use botyard_core::Seed;
use botyard_core::lock;
use botyard_core::text::printable;
use botyard_runner::{Interrupted, RunContext};
use itertools::Itertools;

use super::{GLANCE, rest};
use crate::contest::Contest;
use crate::store::{Status, Version};

/// A team has one version checked at a time.
pub fn step(contest: &Contest, busy_teams: &Mutex<HashSet<Option<u64>>>) -> Result<()> {
    let mut busy = lock(busy_teams);
    let waiting = contest.store.read(|db| db.unchecked_versions())?;
    let mut due = waiting.into_iter().filter(|version| contest.stalled.is_due(version.id));
    let next = due.find(|version| busy.insert(version.team));
    drop(busy);
    let Some(version) = next else {
        rest(&contest.stop, GLANCE);
        return Ok(());
    };
    let settled = settle(contest, &version);
    lock(busy_teams).remove(&version.team);
    settled
}

fn settle(contest: &Contest, version: &Version) -> Result<()> {
    let (status, output) = match examine(contest, version) {
        Ok(verdict) => verdict,
        Err(_) if contest.stop.is_cancelled() => return Err(Interrupted.into()),
        Err(error) if error.downcast_ref().is_some_and(PrepareError::is_the_bots_fault) => {
            (Status::Failed, format!("{error:#}"))
        }
        Err(error) => return put_off(contest, version, &error),
    };
    let output = output.trim().lines().map(printable).join("\n");
    contest.store.write(|db| db.settle_version(version.id, status, &output))?;
    contest.stalled.forget(version.id);
    let outcome = if status == Status::Ready { "ready" } else { "failed" };
    contest.metrics.checks.get_or_create(&[("outcome", outcome.to_owned())]).inc();
    tracing::info!(version = version.id, outcome, "checked");
    Ok(())
}

/// The cause may name this server's paths, so only the log has it whole.
fn put_off(contest: &Contest, version: &Version, error: &anyhow::Error) -> Result<()> {
    tracing::error!(version = version.id, error = format!("{error:#}"), "cannot check");
    contest.stalled.note_failure(version.id);
    let lacking = match error.downcast_ref() {
        Some(PrepareError::Machine(MachineFault::MissingToolchain(command))) => {
            format!(" It lacks `{}`.", printable(command))
        }
        _ => String::new(),
    };
    let output = format!(
        "The server cannot check it just now, which is not the bot's fault.{lacking} It keeps \
         trying. Tell the organiser if this lasts."
    );
    contest.store.write(|db| db.settle_version(version.id, Status::Checking, &output))
}

fn examine(contest: &Contest, version: &Version) -> Result<(Status, String)> {
    let game = contest.config.game(&version.game)?;
    let bot = contest.bot(version)?;
    let _claim = UrlClaim::wait_for(&bot);
    let prepared = bot.recognised.iter().chain([&bot.build_output]).join("\n");
    let context = RunContext { stop: contest.stop.clone(), events: None };
    let mut report = botyard_runner::examine(game.game, &game.spec(vec![bot], Seed(1)), &context)?;
    report.bear();
    let status = if report.is_ok() { Status::Ready } else { Status::Failed };
    Ok((status, format!("{}\n\n{}", prepared.trim(), report.0.iter().join("\n"))))
}
