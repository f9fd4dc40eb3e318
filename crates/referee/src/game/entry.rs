//! A game's entry in the registry. What only some games have is an optional value.

use std::fmt;

use botyard_core::{
    AllAtOnce, AnyRules, MatchResult, Mismatch, Render, Replay, TurnByTurn, erase_rules,
};
use serde_json::Value;

use super::{FileFlag, GameInfo, ViewerInfo};
use crate::any_referee::erase_referee;
use crate::check::{GameCheck, StockCheck};
use crate::client::BotCommand;
use crate::loops::{AllAtOnceLoop, TurnByTurnLoop};
use crate::{AnyReferee, Arena, Codec, Kit, Prompt, Referee, ServeLobby, Wire};

/// An entry of the registry. Start from [`Game::all_at_once`] or [`Game::turn_by_turn`], and
/// replace the fields for which the game has more to offer.
pub struct Game {
    pub info: GameInfo,
    pub rules: Box<dyn AnyRules>,
    pub referee: Box<dyn AnyReferee>,
    pub viewer: ViewerInfo,
    pub wire: Wire,
    /// How bots that others start join `botyard host`, if they can.
    pub hosting: Option<Hosting>,
    /// A command of the game's own, at which the user takes part in a persistent arena.
    pub prompt: Option<Prompt>,
    pub file_flags: &'static [FileFlag],
    pub dev_tools: DevTools,
}

/// How a game is hosted for a room.
pub struct Hosting {
    /// Where the host listens unless it is told otherwise.
    pub port: u16,
    /// The words that tell a room how to join, before the host's address.
    pub invitation: &'static str,
    /// The commands with which a bot that has joined enters a round, if it has to.
    pub round_entry: &'static [&'static str],
    pub mode: HostMode,
}

/// What a host does with the bots that join.
#[derive(Clone, Copy)]
pub enum HostMode {
    /// They wait in a lobby that this function serves, and are seated match by match.
    Tables(ServeLobby),
    /// They stay in a persistent arena.
    Arena(Arena),
}

/// What a game offers a bot's author.
pub struct DevTools {
    /// The starter bots that `botyard new` writes.
    pub kits: &'static [Kit],
    /// What the game adds to `botyard check`.
    pub check: &'static dyn GameCheck,
    /// `botyard bot GAME`, which runs a built-in bot as a program.
    pub bot_command: Option<BotCommand>,
}

impl Game {
    /// A game on stdio whose seats all act at the same time.
    pub fn all_at_once<E: AllAtOnce + Codec + Render>(info: GameInfo) -> Self {
        Self::with_referee::<AllAtOnceLoop<E>>(info)
    }

    /// A game on stdio in which one seat acts at a time.
    pub fn turn_by_turn<E: TurnByTurn + Codec + Render>(info: GameInfo) -> Self {
        Self::with_referee::<TurnByTurnLoop<E>>(info)
    }

    /// A game on stdio with a loop of its own.
    pub fn with_referee<R: Referee>(info: GameInfo) -> Self {
        Self {
            info,
            rules: erase_rules::<R::Rules>(),
            referee: erase_referee::<R>(),
            viewer: ViewerInfo::of::<R::Rules>(),
            wire: Wire::STDIO,
            hosting: None,
            prompt: None,
            file_flags: &[],
            dev_tools: DevTools { kits: &[], check: &StockCheck, bot_command: None },
        }
    }

    /// Plays a replay's inputs again, and checks each step and the result, which it gives.
    pub fn verify(&self, replay: &Replay) -> Result<MatchResult, Mismatch> {
        self.check_player_count(replay)?;
        self.rules.verify(replay)
    }

    /// Refuses a replay with a number of players that the rules may never have been meant for.
    pub fn check_player_count(&self, replay: &Replay) -> Result<(), Mismatch> {
        let checked = self.info.check_players(replay.result.players.len());
        checked.map_err(|error| Mismatch::Altered(error.to_string()))
    }

    pub fn default_settings(&self) -> Value {
        self.rules.resolve_settings(&[]).expect("a game's default settings are valid")
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.info.name)
    }
}
