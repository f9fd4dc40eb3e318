//! Getting all the bots ready before the first match.

use std::time::Duration;

use botyard_bots::names::{self, Naming};
use botyard_bots::{Bot, BotSpec, PrepareOptions};
use botyard_devtools::{SmokeTest, smoke_test};
use botyard_link::thread_pool::map_on_threads;
use botyard_referee::{MatchError, MatchSpec, RunContext, StopToken};

use crate::versions::as_built_in;
use crate::{
    BatchError, BotFailure, MachineFaults, UnpreparedBot, UrlClaim, wait_until_failure_stands,
};

/// The wait before a second try at what this machine has failed to do.
const RETRY_AFTER: Duration = Duration::from_millis(500);

/// A bot that is ready, or that has failed by its own fault.
pub struct PreparedEntrant {
    /// A name that no other entrant has.
    pub name: String,
    pub content_hash: Option<String>,
    pub hash_with_libraries: Option<String>,
    pub built_in_version: Option<u32>,
    pub recognised: Option<String>,
    pub bot: Result<Bot, BotFailure>,
    naming: Naming,
}

/// Builds each bot and gives it a smoke test with the settings of `template`, `at_once` at a time.
pub fn prepare_entrants(
    specs: &[BotSpec],
    template: &MatchSpec,
    options: &PrepareOptions,
    at_once: usize,
    stop: &StopToken,
) -> Result<Vec<PreparedEntrant>, BatchError> {
    let context = RunContext { stop: stop.clone(), events: None };
    let prepare = |spec: &BotSpec| prepare_entrant(spec, template, options, &context);
    let outcomes = try_twice(specs, at_once, stop, prepare)?;

    let mut entrants = Vec::new();
    let mut unprepared = Vec::new();
    for (spec, outcome) in specs.iter().zip(outcomes) {
        match outcome {
            Ok(entrant) => entrants.push(entrant),
            Err(cause) => unprepared.push(UnpreparedBot { spec: spec.to_string(), cause }),
        }
    }
    if entrants.iter().any(|entrant| entrant.bot.is_err()) {
        wait_until_failure_stands(stop).map_err(|_| BatchError::Interrupted)?;
    }
    if stop.is_cancelled() {
        return Err(BatchError::Interrupted);
    }
    if !unprepared.is_empty() {
        return Err(MachineFaults(unprepared).into());
    }

    let namings = Vec::from_iter(entrants.iter().map(|entrant| entrant.naming.clone()));
    for (entrant, name) in entrants.iter_mut().zip(names::assign_unique(&namings)) {
        entrant.name = name;
    }
    let bots = entrants.iter().filter_map(|entrant| entrant.bot.as_ref().ok().cloned());
    template.with_bots(bots.collect()).check_urls_differ()?;
    Ok(entrants)
}

/// Does `work` for each item, `at_once` at a time, and once more where this machine has failed.
/// A fault of the game ends it all.
pub fn try_twice<Item: Sync, Output: Send>(
    items: &[Item],
    at_once: usize,
    stop: &StopToken,
    work: impl Fn(&Item) -> Result<Output, MatchError> + Sync,
) -> Result<Vec<Result<Output, MatchError>>, BatchError> {
    let first_tries = map_on_threads(at_once, items, &work);
    if first_tries.iter().any(Result::is_err) && !stop.is_cancelled() {
        std::thread::sleep(RETRY_AFTER);
    }
    let mut outcomes = Vec::new();
    for (item, first_try) in items.iter().zip(first_tries) {
        // Second tries go one at a time, as the machine may have been short of memory.
        match first_try.or_else(|_| work(item)) {
            Err(error) if error.is_the_games_fault() => return Err(BatchError::Game(error)),
            outcome => outcomes.push(outcome),
        }
    }
    Ok(outcomes)
}

/// An error is never the bot's fault. The entrant gets its name later, together with the others.
fn prepare_entrant(
    spec: &BotSpec,
    template: &MatchSpec,
    options: &PrepareOptions,
    context: &RunContext,
) -> Result<PreparedEntrant, MatchError> {
    if context.stop.is_cancelled() {
        return Err(MatchError::Interrupted);
    }
    let bot = match spec.prepare(template.game, options) {
        Ok(bot) => bot,
        Err(error) if error.is_the_bots_fault() => {
            return Ok(PreparedEntrant {
                name: String::new(),
                content_hash: None,
                hash_with_libraries: None,
                built_in_version: None,
                recognised: None,
                bot: Err(BotFailure::Prepare(error)),
                naming: spec.naming(),
            });
        }
        Err(error) => return Err(error.into()),
    };
    let _claim = UrlClaim::wait_for(&bot);
    let tested = smoke_test(template, &bot, context)?;
    let mut entrant = PreparedEntrant {
        name: String::new(),
        content_hash: bot.content_hash.clone(),
        hash_with_libraries: bot.hash_with_libraries.clone(),
        built_in_version: as_built_in(template.game, &bot).map(|built_in| built_in.version),
        recognised: bot.recognised.clone(),
        naming: bot.naming.clone(),
        bot: Ok(bot),
    };
    match tested {
        SmokeTest::Passed { name } => entrant.naming.from_bot = Some(name),
        SmokeTest::Failed { reason } => entrant.bot = Err(BotFailure::SmokeTest { reason }),
    }
    Ok(entrant)
}
