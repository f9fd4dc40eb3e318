//! The description of a match that is still to be played.

use std::time::Duration;

use botyard_bots::{Bot, names};
use botyard_core::{InputError, Seed};
use botyard_link::Clock;
use serde_json::Value;

use crate::{Game, SeatConfig};

/// All that it takes to play a match.
#[derive(Debug, Clone)]
pub struct MatchSpec {
    pub game: &'static Game,
    /// The version of the game's rules. Only what began under an earlier one goes on under that.
    pub rules_version: u32,
    /// All of the game's settings, as its rules have resolved them.
    pub settings: Value,
    /// The map; `None` for the one that the seed generates.
    pub map: Option<Value>,
    pub seed: Seed,
    /// The bots, in seat order.
    pub bots: Vec<Bot>,
    pub no_timeout: bool,
    /// Whether built-in bots draw their plans, which is wasted on a match that nobody will see.
    pub has_drawings: bool,
    pub purpose: Purpose,
}

/// What the bots are started for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Match,
    /// A check, which gives a bot longer to exit, and adds `extra_time` to each time limit.
    Check { extra_time: Duration },
    /// A check of what a bot does when its registration is refused.
    RefusedRegistration,
    /// A single match without deadlines, in which a bot gets the keyboard for its debugger.
    DebuggedMatch,
    /// Debugging, for which a bot gets the keyboard.
    Rerun,
}

impl MatchSpec {
    /// A match with the default settings, on a generated map.
    pub fn new(game: &'static Game, bots: Vec<Bot>, seed: Seed) -> Self {
        Self {
            game,
            rules_version: game.rules.version(),
            settings: game.default_settings(),
            map: None,
            seed,
            bots,
            no_timeout: false,
            has_drawings: false,
            purpose: Purpose::Match,
        }
    }

    /// The same match with other bots.
    pub fn with_bots(&self, bots: Vec<Bot>) -> Self {
        Self { bots, settings: self.settings.clone(), map: self.map.clone(), ..*self }
    }

    /// Its bots' names, as far as they are known before the bots start.
    pub fn names(&self) -> Vec<String> {
        names::assign_unique(&Vec::from_iter(self.bots.iter().map(|bot| bot.naming.clone())))
    }

    pub fn seat_config(&self) -> SeatConfig {
        let mut limits = self.game.referee.reply_limits(&self.settings);
        if let Purpose::Check { extra_time } = self.purpose {
            limits = limits.with_extra_time(extra_time);
        }
        SeatConfig {
            limits,
            wire: self.game.wire,
            clock: if self.no_timeout { Clock::Stopped } else { Clock::Running },
            is_check: !matches!(self.purpose, Purpose::Match | Purpose::DebuggedMatch),
            wants_drawings: self.has_drawings,
        }
    }

    pub fn check_urls_differ(&self) -> Result<(), InputError> {
        let urls = Vec::from_iter(self.bots.iter().filter_map(Bot::url));
        for (index, url) in urls.iter().enumerate() {
            if urls[..index].contains(url) {
                return Err(InputError::new(format!(
                    "{url} is named twice, and could not tell its seats apart; start a second copy"
                )));
            }
        }
        Ok(())
    }
}

/// A seed that nobody can guess. It has 53 bits, so that JavaScript reads it from JSON exactly.
pub fn fresh_seed() -> Seed {
    Seed(getrandom::u64().expect("the system has a source of randomness") >> 11)
}
