//! The steps that `botyard check empire` adds to those of every game.

mod hints;

use botyard_core::settings::changed;
use botyard_core::{ExitStatus, Level, Symptom};
use botyard_referee::MatchError;
use botyard_referee::check::{
    AnswerSteps, CheckMatch, CheckReport, CheckRunner, Finding, GameCheck, Inaction, Severity,
    TranscriptEntry,
};
use serde_json::Value;

use crate::wire::Command;
use crate::{Phase, Settings};

/// What `empire` adds to the check that every game gets.
pub struct EmpireCheck;

impl GameCheck for EmpireCheck {
    fn settings(&self, usual: &Value) -> Value {
        changed(usual, |settings: &mut Settings| {
            settings.rounds = 6;
            // With money to spend, a bot shows what it does in every phase.
            settings.start_money = 30;
        })
    }

    fn settings_up_to(&self, settings: &Value, round: u32) -> Value {
        changed(settings, |settings: &mut Settings| settings.rounds = round)
    }

    fn opponent(&self) -> Option<Level> {
        Some(Level::Idle)
    }

    fn start_step(&self, _: &CheckMatch) -> &'static str {
        "starts and gives its name"
    }

    fn answer_steps(&self) -> Option<AnswerSteps> {
        Some(AnswerSteps {
            first: "answers a turn with commands",
            later: "answers turn after turn",
        })
    }

    fn add_hint(&self, _: &CheckMatch, entry: &TranscriptEntry, finding: Finding) -> Finding {
        hints::add_hint(entry, finding)
    }

    fn own_steps(
        &self,
        played: &CheckMatch,
        _: &dyn CheckRunner,
        report: &mut CheckReport,
    ) -> Result<(), MatchError> {
        // A turn with a miss in it says nothing about how the bot ends its turns.
        if played.requests().any(TranscriptEntry::is_miss) {
            return Ok(());
        }
        let turns = turns(played);
        let has_played = turns.iter().copied().flatten().any(TranscriptEntry::was_accepted);
        let severity = Severity::fatal_unless(has_played);
        report.add("ends its turns with pass", severity, unended_turn(played, &turns));
        check_commands(played, &turns, severity, report);
        check_gameover(played, report);
        Ok(())
    }

    fn inaction(&self, played: &CheckMatch, _: &Value) -> Option<Inaction> {
        let accepted = played.requests().filter(|entry| entry.was_accepted());
        let replies = accepted.filter_map(|entry| entry.reply.as_deref());
        let mut commands = replies.filter_map(|reply| Command::parse(reply.as_bytes()).ok());
        let has_acted = commands.any(|command| !matches!(command, Command::Pass));
        (!has_acted).then_some(Inaction::Idle("the only legal command that it gave was pass"))
    }
}

/// The requests of each of the bot's turns.
fn turns(played: &CheckMatch) -> Vec<&[TranscriptEntry]> {
    let by_round = played.entries.chunk_by(|one, next| one.step == next.step);
    by_round.filter(|turn| turn[0].step > Some(0)).collect()
}

/// The first turn that the referee had to end.
fn unended_turn(played: &CheckMatch, turns: &[&[TranscriptEntry]]) -> Option<Finding> {
    let last = turns.iter().filter_map(|turn| turn.last()).find(|last| !last.was_accepted())?;
    let hint = match last.symptom {
        Some(Symptom::TurnTooLong) => hints::SLOW_TURN,
        _ => hints::NEVER_PASSED,
    };
    Some(played.finding(last).with_hint(hint))
}

fn check_commands(
    played: &CheckMatch,
    turns: &[&[TranscriptEntry]],
    severity: Severity,
    report: &mut CheckReport,
) {
    let mut out_of_phase = None;
    let mut illegal = None;
    for turn in turns {
        let mut reached = Phase::Moves;
        for entry in *turn {
            let reply = entry.reply.as_deref().unwrap_or_default();
            let phase = Command::parse(reply.as_bytes()).ok().map(|command| command.phase());
            match (&entry.symptom, phase) {
                (_, Some(phase)) if entry.was_accepted() => reached = phase,
                (Some(Symptom::Illegal), Some(phase)) if phase < reached => {
                    out_of_phase = out_of_phase.or(Some(entry));
                }
                (Some(Symptom::Illegal), _) => illegal = illegal.or(Some(entry)),
                _ => {}
            }
        }
    }
    let finding = out_of_phase.map(|entry| played.finding(entry).with_hint(hints::OUT_OF_PHASE));
    report.add("keeps to the order of the phases", severity, finding);
    let finding = illegal.map(|entry| played.finding(entry).with_hint(hints::ILLEGAL));
    report.add("gives only legal commands", Severity::Warning, finding);
}

/// A bot need not answer `"gameover"`, so the step is left out if it does nothing that can be seen.
fn check_gameover(played: &CheckMatch, report: &mut CheckReport) {
    let evidence = played.evidence();
    let finding = match (&evidence.final_message_symptom, &evidence.exit_status) {
        (Some(Symptom::HttpStatus(status)), _) => Some(hints::refused_gameover(played, *status)),
        (_, Some(ExitStatus::Exited(0))) => None,
        (_, Some(exit_status)) => Some(
            played.final_message_finding(format!(r#"after "gameover", its program {exit_status}"#)),
        ),
        (None, None) if !played.is_on_stdio() => None,
        _ => {
            let finding =
                played.final_message_finding(r#"it printed an error when it got "gameover""#);
            if !finding.shows_stack_trace() {
                return;
            }
            Some(finding)
        }
    };
    report.add("accepts gameover", Severity::Warning, finding);
}
