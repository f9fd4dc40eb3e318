//! Getting all the bots ready before the first match.

use std::sync::Mutex;
use std::time::Duration;

use botyard_bots::names::{self, Naming};
use botyard_bots::{BotSpec, PrepareOptions};
use botyard_runner::{Bot, Interrupted, MatchSpec, RunContext, SmokeTest, StopToken, smoke_test};
use itertools::Itertools;

use crate::{UrlClaim, lock};

/// Before a second try at what this machine has failed to do.
const PAUSE: Duration = Duration::from_millis(500);

/// A bot that is ready, or that has failed by its own fault.
pub struct Entry {
    /// No other entry has it.
    pub name: String,
    pub content_hash: Option<String>,
    pub hash_with_libraries: Option<String>,
    pub recognised: Option<String>,
    /// Or why it cannot play.
    pub bot: anyhow::Result<Bot>,
    naming: Naming,
}

/// This machine has failed to get some bots ready, so nothing may be rated.
#[derive(Debug, thiserror::Error)]
#[error("{}\nThis is no fault of {}, so nothing was played.", self.causes(), self.whose())]
pub struct MachineFaults(pub Vec<(String, anyhow::Error)>);

impl MachineFaults {
    /// Each cause once, with the bots that it has struck.
    fn causes(&self) -> String {
        let faults = self.0.iter().map(|(bot, error)| (format!("{error:#}"), bot));
        let by_cause = faults.into_group_map().into_iter().sorted();
        let line = |(cause, bots): (String, Vec<&String>)| {
            format!("cannot get {} ready: {cause}", bots.into_iter().join(", "))
        };
        by_cause.map(line).join("\n")
    }

    fn whose(&self) -> &'static str {
        if self.0.len() == 1 { "that bot's" } else { "those bots'" }
    }
}

struct Preparer<'a> {
    usual: &'a MatchSpec,
    options: &'a PrepareOptions,
    context: RunContext,
}

/// Builds each bot and plays a brief match with it, `at_once` at a time.
pub fn gather(
    specs: &[BotSpec],
    usual: &MatchSpec,
    options: &PrepareOptions,
    at_once: usize,
    stop: &StopToken,
) -> anyhow::Result<Vec<Entry>> {
    let preparer =
        Preparer { usual, options, context: RunContext { stop: stop.clone(), events: None } };
    let mut outcomes = preparer.prepare_all(specs, at_once);
    if outcomes.iter().any(Result::is_err) && !stop.is_cancelled() {
        std::thread::sleep(PAUSE);
    }
    // One at a time, as the machine may have been short of memory or descriptors.
    for (spec, outcome) in specs.iter().zip(&mut outcomes) {
        if outcome.is_err() {
            *outcome = preparer.prepare(spec);
        }
    }
    anyhow::ensure!(!stop.is_cancelled(), Interrupted);

    let labelled = specs.iter().zip(outcomes);
    let labelled =
        labelled.map(|(spec, outcome)| outcome.map_err(|error| (spec.to_string(), error)));
    let (mut entries, faults): (Vec<Entry>, Vec<_>) = labelled.partition_result();
    anyhow::ensure!(faults.is_empty(), MachineFaults(faults));
    let namings = Vec::from_iter(entries.iter().map(|entry| entry.naming.clone()));
    for (entry, name) in entries.iter_mut().zip(names::settle(&namings)) {
        entry.name = name;
    }
    let bots = entries.iter().filter_map(|entry| entry.bot.as_ref().ok().cloned());
    usual.with_bots(bots.collect()).check_urls_differ()?;
    Ok(entries)
}

impl Preparer<'_> {
    fn prepare_all(&self, specs: &[BotSpec], at_once: usize) -> Vec<anyhow::Result<Entry>> {
        let waiting = Mutex::new(specs.iter().enumerate());
        let done = Mutex::new(Vec::new());
        let work = || {
            while let Some((index, spec)) = { lock(&waiting).next() } {
                let outcome = self.prepare(spec);
                lock(&done).push((index, outcome));
            }
        };
        std::thread::scope(|scope| {
            for _ in 0..at_once.min(specs.len()) {
                scope.spawn(work);
            }
        });
        let done = std::mem::take(&mut *lock(&done));
        done.into_iter().sorted_by_key(|(index, _)| *index).map(|(_, outcome)| outcome).collect()
    }

    /// An error is never the bot's fault.
    fn prepare(&self, spec: &BotSpec) -> anyhow::Result<Entry> {
        anyhow::ensure!(!self.context.stop.is_cancelled(), Interrupted);
        let game = botyard_runner::game(&self.usual.game)?;
        let bot = match spec.prepare(game, self.options) {
            Ok(bot) => bot,
            Err(error) if error.is_the_bots_fault() => {
                return Ok(Entry::new(spec.naming(), Err(error.into())));
            }
            Err(error) => return Err(error.into()),
        };
        let _claim = UrlClaim::wait_for(&bot);
        let mut naming = bot.naming.clone();
        let content_hash = bot.content_hash.clone();
        let hash_with_libraries = bot.hash_with_libraries.clone();
        let recognised = bot.recognised.clone();
        let outcome = match smoke_test(game, self.usual, &bot, &self.context)? {
            SmokeTest::Passed { name } => {
                naming.given = Some(name);
                Ok(bot)
            }
            SmokeTest::Failed { reason } => Err(anyhow::anyhow!(reason)),
        };
        Ok(Entry { content_hash, hash_with_libraries, recognised, ..Entry::new(naming, outcome) })
    }
}

impl Entry {
    fn new(naming: Naming, bot: anyhow::Result<Bot>) -> Self {
        Self {
            name: naming.preferred_name(),
            content_hash: None,
            hash_with_libraries: None,
            recognised: None,
            bot,
            naming,
        }
    }
}
