//! What the thread of one attempt does: a build, or a check.

use botyard_batch::{UrlClaim, wait_until_failure_stands};
use botyard_bots::Bot;
use botyard_core::Seed;
use botyard_referee::{RunContext, StopToken};
use itertools::Itertools;

use super::lane::Lane;
use super::verdict::Checked;
use crate::contest::Contest;
use crate::error::Result;
use crate::store::Version;

/// How far an attempt has brought a version.
pub enum Progress {
    NeedsBuild,
    Built(Box<Bot>),
    Checked(Checked),
}

/// Does a version's work in one lane. It gives a failure only once it is clear that neither `stop`
/// nor a shutdown has caused it.
pub fn attempt(
    contest: &Contest,
    version: &Version,
    lane: Lane,
    built: Option<Bot>,
    stop: &StopToken,
) -> Result<Progress> {
    let outcome = match lane {
        Lane::Builds => contest.prepare_bot(version, stop).map(Box::new).map(Progress::Built),
        Lane::Checks => check(contest, version, built, stop),
    };
    let has_failed = match &outcome {
        Ok(Progress::Checked(checked)) => !checked.report.is_ok(),
        Ok(Progress::NeedsBuild | Progress::Built(_)) => false,
        Err(_) => true,
    };
    if has_failed {
        wait_until_failure_stands(stop)?;
    }
    outcome
}

fn check(
    contest: &Contest,
    version: &Version,
    built: Option<Bot>,
    stop: &StopToken,
) -> Result<Progress> {
    let game_config = contest.config.game(&version.game)?;
    let bot = match built {
        Some(bot) => Some(bot),
        None => contest.bot_without_building(version, stop)?,
    };
    let Some(bot) = bot else { return Ok(Progress::NeedsBuild) };
    let _claim = UrlClaim::wait_for(&bot);
    let build_output = bot.recognised.iter().chain([&bot.build_output]).join("\n");
    let context = RunContext { stop: stop.clone(), events: None };
    let spec = game_config.match_spec(vec![bot], Seed(1));
    let (mut report, inaction) = botyard_devtools::check_with_inaction(&spec, &context)?;
    report.excuse_non_fatal_failures();
    Ok(Progress::Checked(Checked { build_output, report, inaction }))
}
