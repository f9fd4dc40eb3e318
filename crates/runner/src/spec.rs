use anyhow::Context;
use botyard_core::{InputError, Map, Rules, Seed, Setup};
use botyard_link::Clock;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{AnyGame, Bot};

/// All that it takes to play a match. With references for its bots, it can be sent to a worker.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MatchSpec<Player = Bot> {
    pub game: String,
    pub settings: Value,
    /// `None` for the map that the seed generates.
    pub map: Option<Value>,
    pub seed: Seed,
    /// In seat order.
    pub bots: Vec<Player>,
    pub no_timeout: bool,
    /// Whether built-in bots draw their plans, which is wasted on a match that nobody will see.
    pub has_drawings: bool,
    #[serde(skip)]
    pub purpose: Purpose,
}

/// What the bots are started for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Match,
    /// A check, which gives a bot longer to exit.
    CheckMatch,
    /// A check of what it does when its registration is refused.
    TurningAway,
    /// Debugging, for which a bot gets the keyboard.
    Rerun,
}

impl<Player> MatchSpec<Player> {
    pub fn with_bots<Other>(&self, bots: Vec<Other>) -> MatchSpec<Other> {
        let Self { seed, no_timeout, has_drawings, purpose, .. } = *self;
        let (game, settings, map) = (self.game.clone(), self.settings.clone(), self.map.clone());
        MatchSpec { game, settings, map, seed, bots, no_timeout, has_drawings, purpose }
    }
}

impl MatchSpec {
    /// With the default settings and a generated map.
    pub fn new(game: &dyn AnyGame, bots: Vec<Bot>, seed: Seed) -> Self {
        let settings = game.resolve_settings(&[]).expect("the defaults are valid");
        Self {
            game: game.info().name.to_owned(),
            settings,
            map: None,
            seed,
            bots,
            no_timeout: false,
            has_drawings: false,
            purpose: Purpose::Match,
        }
    }

    /// Its bots' names, as far as they are known before the bots start.
    pub(crate) fn names(&self) -> Vec<String> {
        botyard_bots::names::settle(&Vec::from_iter(self.bots.iter().map(|bot| bot.naming.clone())))
    }

    pub(crate) fn clock(&self) -> Clock {
        if self.no_timeout { Clock::Stopped } else { Clock::Running }
    }

    pub fn check_urls_differ(&self) -> Result<(), InputError> {
        let urls = Vec::from_iter(self.bots.iter().filter_map(Bot::url));
        match urls.iter().enumerate().find(|(index, url)| urls[..*index].contains(url)) {
            None => Ok(()),
            Some((_, url)) => Err(InputError::new(format!(
                "{url} is named twice, and could not tell its seats apart; start a second copy"
            ))),
        }
    }

    pub(crate) fn setup<R: Rules>(&self, players: usize) -> anyhow::Result<Setup<R>> {
        let settings = R::Settings::deserialize(&self.settings).context("bad settings")?;
        let map = match &self.map {
            Some(map) => R::Map::deserialize(map).context("bad map")?,
            None => R::Map::generate(players, self.seed),
        };
        Ok(Setup { map, settings, players, seed: self.seed })
    }
}

/// A seed that nobody can guess. It has 53 bits, so that JavaScript reads it from JSON exactly.
pub fn fresh_seed() -> Seed {
    Seed(getrandom::u64().expect("the system has a source of randomness") >> 11)
}
