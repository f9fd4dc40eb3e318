//! Building and checking new versions.

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;
use botyard_batch::UrlClaim;
use botyard_core::Seed;
use botyard_core::lock;
use botyard_core::text::printable;
use botyard_runner::{Controls, Interrupted, is_the_bots_fault};
use itertools::Itertools;

use super::{GLANCE, rest};
use crate::contest::Contest;
use crate::store::{Status, Version};

const ATTEMPTS: u32 = 3;

/// A team has one version checked at a time.
pub fn step(contest: &Contest, busy_teams: &Mutex<HashSet<Option<u64>>>) -> Result<()> {
    let mut busy = lock(busy_teams);
    let waiting = contest.store.read(|db| db.unchecked_versions())?;
    let next = waiting.into_iter().find(|version| busy.insert(version.team));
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
    let mut attempts = 1;
    let (status, output) = loop {
        match examine(contest, version) {
            Ok(verdict) => break verdict,
            Err(_) if contest.stop.is_cancelled() => return Err(Interrupted.into()),
            Err(error) if is_the_bots_fault(&error) => {
                break (Status::Failed, format!("{error:#}"));
            }
            Err(error) => {
                tracing::error!(version = version.id, error = format!("{error:#}"), "cannot check");
            }
        }
        if attempts == ATTEMPTS {
            let excuse =
                "The server could not check it, which is not the bot's fault. Tell the organiser.";
            break (Status::Failed, excuse.to_owned());
        }
        attempts += 1;
        rest(&contest.stop, Duration::from_secs(5));
    };
    let output = output.trim().lines().map(printable).join("\n");
    contest.store.write(|db| db.settle_version(version.id, status, &output))?;
    let outcome = if status == Status::Ready { "ready" } else { "failed" };
    contest.metrics.checks.get_or_create(&[("outcome", outcome.to_owned())]).inc();
    tracing::info!(version = version.id, outcome, "checked");
    Ok(())
}

fn examine(contest: &Contest, version: &Version) -> Result<(Status, String)> {
    let (game, bot) = (contest.config.game(&version.game)?, contest.bot(version)?);
    let (_claim, built) = (UrlClaim::wait_for(&bot), bot.build_output().to_owned());
    let controls = Controls { stop: contest.stop.clone(), audience: None };
    let mut report = game.game.check(&game.spec(vec![bot], Seed(1)), &controls)?;
    report.bear();
    let status = if report.is_ok() { Status::Ready } else { Status::Failed };
    Ok((status, format!("{built}\n\n{}", report.0.iter().join("\n"))))
}
