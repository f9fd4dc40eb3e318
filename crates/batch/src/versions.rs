//! The version numbers that tell whether two builds of Botyard play a match alike.

use botyard_bots::{Bot, BotKind};
use botyard_core::BuiltInBot;
use botyard_referee::Game;

/// The version of everything that the first release had, which stored no version numbers.
pub const FIRST_VERSION: u32 = 1;

/// The game's entry for this bot, or `None` if it is not one of the game's built-in bots.
pub fn as_built_in(game: &Game, bot: &Bot) -> Option<BuiltInBot> {
    let BotKind::BuiltIn(level) = bot.kind else { return None };
    game.info.built_in_bot(level).copied()
}
