//! Whether a bot can play at all, as a brief match or the crash in a real one shows.

use botyard_bots::{Bot, BotKind, PrepareError, Protocol};
use botyard_core::replay::SeatNotes;
use botyard_core::text::{last_words, shorten};
use botyard_core::{ExitStatus, Fault, PlayerResult, Replay, Seed, Status};
use botyard_referee::{MatchError, MatchSpec, RunContext, play};

/// As many lines of output as a traceback needs to show where it happened.
const QUOTED_LINES: usize = 12;

/// What a smoke test has shown.
pub enum SmokeTest {
    Passed { name: String },
    Failed { reason: String },
}

/// Plays a brief match with the game and the settings of `usual`. A bot fails only if it never
/// answers.
pub fn smoke_test(
    usual: &MatchSpec,
    bot: &Bot,
    context: &RunContext,
) -> Result<SmokeTest, MatchError> {
    if bot.naming.is_built_in {
        return Ok(SmokeTest::Passed { name: bot.label() });
    }
    let game = usual.game;
    let opponent = Bot::built_in(game.info.weakest_bot()).named("sparring partner");
    let mut bots = vec![bot.clone()];
    bots.resize(game.info.usual_players(), opponent);
    let mut spec = MatchSpec::new(game, bots, Seed(1));
    spec.settings = game.dev_tools.check.smoke_test_settings(&usual.settings);
    spec.no_timeout = usual.no_timeout;
    loop {
        let replay = play(&spec, context)?;
        let player = &replay.result.players[0];
        let notes = &replay.seats[0];
        if has_answered(player, notes) || !player.status.is_fault() {
            return Ok(SmokeTest::Passed { name: player.name.clone() });
        }
        // It may have failed on this map alone, but a second wait would show nothing new.
        if spec.seed != Seed(1) || player.status == Status::Timeout || bot.url().is_some() {
            let reason = match &notes.evidence.removal {
                Some(fault) => explain(fault, hint_for(bot, fault)?),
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
            hints.extend(hint_for(bot, fault)?.map(|hint| format!("{}: {hint}", player.name)));
        }
    }
    Ok(hints)
}

/// Gives a hint for a bot that was removed before its first answer.
fn hint_for(bot: &Bot, fault: &Fault) -> Result<Option<String>, PrepareError> {
    const ENDED_SILENTLY: &str = "`botyard check` finds out why it ends. If it reads its requests \
        from stdin, its bot.toml needs protocol = \"stdio\".";
    let has_ended_silently =
        fault.exit_status == Some(ExitStatus::Exited(0)) && fault.output.is_empty();
    let may_want_stdin =
        has_ended_silently && matches!(bot.kind, BotKind::Program(_, Protocol::Native));
    Ok(bot.diagnose(fault)?.or(may_want_stdin.then(|| ENDED_SILENTLY.to_owned())))
}

fn has_answered(player: &PlayerResult, notes: &SeatNotes) -> bool {
    notes.reply_micros.len() > player.errors as usize
}

fn explain(fault: &Fault, hint: Option<String>) -> String {
    let quoted = last_words(&fault.output, QUOTED_LINES);
    let mut reason = fault.cause.clone();
    if !quoted.is_empty() {
        reason += "; its output ends:";
    }
    for line in quoted {
        reason += &format!("\n  {}", shorten(line, 300));
    }
    reason.extend(hint.map(|hint| format!("\n{hint}")));
    reason
}
