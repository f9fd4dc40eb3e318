//! A brief match that shows whether a bot can play at all, and what it calls itself.

use botyard_bots::PrepareError;
use botyard_core::replay::SeatNotes;
use botyard_core::{Fault, PlayerResult, Replay, Seed, Status};
use botyard_referee::Level;

use crate::{AnyGame, Bot, MatchSpec, RunContext};

/// As many as a traceback needs to show where it happened.
const QUOTED_LINES: usize = 12;

pub enum SmokeTest {
    Passed { name: String },
    Failed { reason: String },
}

/// `usual` gives the settings. Only a bot that never answers fails.
pub fn smoke_test(
    game: &dyn AnyGame,
    usual: &MatchSpec,
    bot: &Bot,
    context: &RunContext,
) -> anyhow::Result<SmokeTest> {
    if bot.naming.is_built_in {
        return Ok(SmokeTest::Passed { name: bot.label() });
    }
    let bots = vec![bot.clone(), Bot::built_in(Level::Idle).named("sparring partner")];
    let mut spec = MatchSpec::new(game, bots, Seed(1));
    spec.settings = game.smoke_test_settings(&usual.settings);
    spec.no_timeout = usual.no_timeout;
    loop {
        let replay = game.play(&spec, context)?;
        let player = &replay.result.players[0];
        let notes = &replay.seats[0];
        if has_answered(player, notes) || !player.status.is_fault() {
            return Ok(SmokeTest::Passed { name: player.name.clone() });
        }
        // One map may have been its undoing, but a second wait would show nothing new.
        if spec.seed != Seed(1) || player.status == Status::Timeout || bot.url().is_some() {
            let reason = match &notes.evidence.removal {
                Some(fault) => explain(fault, bot.diagnose(fault)?),
                None => player.detail.clone().unwrap_or_default(),
            };
            return Ok(SmokeTest::Failed { reason });
        }
        spec.seed = Seed(2);
    }
}

/// Gives a hint for each seat whose crash points to one. An error shows that a bot could not
/// start because of this machine, so that the match has no result.
pub fn diagnose_match(bots: &[Bot], replay: &Replay) -> Result<Vec<String>, PrepareError> {
    let mut hints = Vec::new();
    for ((bot, player), notes) in bots.iter().zip(&replay.result.players).zip(&replay.seats) {
        if let Some(fault) = &notes.evidence.removal
            && !has_answered(player, notes)
        {
            hints.extend(bot.diagnose(fault)?.map(|hint| format!("{}: {hint}", player.name)));
        }
    }
    Ok(hints)
}

fn has_answered(player: &PlayerResult, notes: &SeatNotes) -> bool {
    notes.reply_micros.len() > player.errors as usize
}

fn explain(fault: &Fault, hint: Option<String>) -> String {
    let output = Vec::from_iter(fault.output.lines().filter(|line| !line.trim().is_empty()));
    let quoted = &output[output.len().saturating_sub(QUOTED_LINES)..];
    let mut reason = fault.cause.clone();
    if !quoted.is_empty() {
        reason += "; its output ends:";
    }
    for line in quoted {
        reason += &format!("\n  {}", botyard_core::text::shorten(line, 300));
    }
    reason.extend(hint.map(|hint| format!("\n{hint}")));
    reason
}
