//! A brief match that shows whether a bot can play at all, and what it calls itself.

use botyard_core::{Seed, Status};
use botyard_referee::Level;

use crate::{AnyGame, Bot, Controls, MatchSpec};

pub enum Audition {
    Passed { name: String },
    Failed { reason: String },
}

/// `usual` gives the settings. Only a bot that never answers fails.
pub fn audition(
    game: &dyn AnyGame,
    usual: &MatchSpec,
    bot: &Bot,
    controls: &Controls,
) -> anyhow::Result<Audition> {
    if bot.is_built_in() {
        return Ok(Audition::Passed { name: bot.label().to_owned() });
    }
    let bots = vec![bot.clone(), Bot::built_in(Level::Idle).named("sparring partner")];
    let mut spec = MatchSpec::new(game, bots, Seed(1));
    (spec.settings, spec.no_timeout) = (game.briefly(&usual.settings), usual.no_timeout);
    loop {
        let mut replay = game.play(&spec, controls)?;
        let player = replay.result.players.swap_remove(0);
        let has_answered = replay.seats[0].reply_micros.len() > player.errors as usize;
        if has_answered || !player.status.is_fault() {
            return Ok(Audition::Passed { name: player.name });
        }
        // One map may have been its undoing, but a second wait would show nothing new.
        if spec.seed != Seed(1) || player.status == Status::Timeout || bot.url().is_some() {
            let detail = player.detail.unwrap_or_default();
            let fate = detail.strip_prefix(&player.name).unwrap_or(&detail);
            let reason = fate.split_once(": ").map_or(fate, |(_, cause)| cause).to_owned();
            return Ok(Audition::Failed { reason });
        }
        spec.seed = Seed(2);
    }
}
