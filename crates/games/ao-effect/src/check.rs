//! The steps of `botyard check ao-effect`, and the hints that their evidence points to.

use std::time::Duration;

use botyard_core::settings::{DurationSetting, changed, typed};
use botyard_core::text::counted;
use botyard_core::{ActionRefusal, Idleness, Level, RefusedAction, Script, Status, Symptom};
use botyard_referee::MatchError;
use botyard_referee::check::{
    AnswerSteps, CheckMatch, CheckReport, CheckRunner, Finding, GameCheck, Inaction, Severity,
};
use serde_json::Value;

use crate::Settings;
use crate::referee::describe_idleness;
use crate::rules::{direction_names, reason_for};

const LOAD_ERROR: &str = "This is a Lua syntax error, or an error outside any handler. \
    Mend the line that is named.";
const HANDLER_ERROR: &str = "This is an error in a handler. \
    Mend the line that is named; all that the handler sent was dropped.";
const OVER_BUDGET: &str = "It used more than a Lua process may. \
    Look for an endless loop, or for data that grows without end.";
const NOT_MESSAGES: &str = concat!(
    "Answer every line with a JSON list of messages, ",
    r#"such as [{"Target":"game","Action":"GetGameState"}], "#,
    "or with [] if there is nothing to send."
);
const SILENT: &str = "A bot acts only when a message arrives. \
    Make sure that every path through its handlers asks for the state again.";
const SILENT_AFTER_ERROR: &str = "Its loop stopped at an error. An error drops all that the \
    handler sent, and may leave a flag such as InAction set. Mend the error first.";
const NEVER_ACTED: &str = "If it waits for something that takes longer, such as more energy, \
    nothing is wrong. Otherwise send PlayerMove with a Direction, \
    or PlayerAttack with AttackEnergy.";
const UNREADABLE_ENERGY: &str =
    r#"Give the energy of an attack in the tag AttackEnergy, as in AttackEnergy = "5"."#;
const NOT_ENOUGH_ENERGY: &str =
    "Attack with no more than the `energy` that the game's state shows for the bot.";

/// What `ao-effect` adds to the check that every game gets.
pub struct AoCheck;

impl GameCheck for AoCheck {
    fn settings(&self, usual: &Value) -> Value {
        with_lengths(usual, Latencies { wait: 20, duration: 600 })
    }

    fn smoke_test_settings(&self, usual: &Value) -> Value {
        with_lengths(usual, Latencies { wait: 8, duration: 8 })
    }

    /// An opponent that comes close and hits makes a bot show most of its handlers.
    fn opponent(&self) -> Option<Level> {
        Some(Level::Greedy)
    }

    fn start_step(&self, _: &CheckMatch) -> &'static str {
        "loads"
    }

    fn start_failure(&self, played: &CheckMatch, runner: &dyn CheckRunner) -> Option<Finding> {
        if played.is_on_stdio() { None } else { load_failure(played, runner.script()) }
    }

    fn answer_steps(&self) -> Option<AnswerSteps> {
        None
    }

    fn own_steps(
        &self,
        played: &CheckMatch,
        runner: &dyn CheckRunner,
        report: &mut CheckReport,
    ) -> Result<(), MatchError> {
        if played.is_on_stdio() {
            check_answers(played, runner, report)?;
        } else {
            check_handlers(played, runner.script(), report);
        }
        if !played.was_removed() && runner.check_answer_count(played, report) {
            check_activity(played, report);
            check_actions(played, report);
            check_delivery(played, report);
        }
        Ok(())
    }

    fn inaction(&self, played: &CheckMatch, settings: &Value) -> Option<Inaction> {
        let evidence = played.evidence();
        if let Some(Idleness::Silent(silence)) = &evidence.idleness
            && silence.last_action.is_none()
        {
            return Some(Inaction::Absent("it sent the game nothing during the whole round"));
        }
        // An arena script may have actions of its own, which are neither moves nor attacks.
        let has_script = typed::<Settings>(settings).arena.is_some();
        let is_idle = !has_script && !evidence.actions.has_succeeded;
        is_idle.then_some(Inaction::Idle("it made no move or attack that the game carried out"))
    }
}

/// The lengths of the wait and the round, as multiples of the latency.
struct Latencies {
    wait: u32,
    duration: u32,
}

fn with_lengths(usual: &Value, Latencies { wait, duration }: Latencies) -> Value {
    changed(usual, |settings: &mut Settings| {
        let latency = settings.latency.0;
        let times = |count: u32| DurationSetting(Duration::from_hours(24).min(count * latency));
        settings.wait = times(wait);
        settings.duration = times(duration);
    })
}

fn load_failure(played: &CheckMatch, script: Option<&Script>) -> Option<Finding> {
    if !played.was_removed() || played.requests().next().is_some() {
        return None;
    }
    let hint = match played.player.status {
        Status::Invalid => Some(LOAD_ERROR),
        Status::OverBudget => Some(OVER_BUDGET),
        _ => None,
    };
    let finding = played.removal_finding().with_any_hint(hint);
    Some(with_module_hint(finding, played, script))
}

/// Replaces the hint of a Lua error, if the error is that `require` did not find a module.
fn with_module_hint(finding: Finding, played: &CheckMatch, script: Option<&Script>) -> Finding {
    let Some(module) = &played.evidence().missing_module else { return finding };
    let Some(script) = script else { return finding };
    let others = script.modules.keys().filter(|path| **path != script.file);
    let others = Vec::from_iter(others.map(|path| format!("`{path}`")));
    let hint = if others.is_empty() {
        format!(
            "Botyard was given only one Lua file. If `{module}` is another file of the bot, name \
             the folder or the zip file that holds both, instead of the single file."
        )
    } else {
        format!(
            "No file of the bot has the name `{module}`. Its other Lua files are {}. Upper and \
             lower case must match, and `lib/plan.lua` is required as \"lib.plan\".",
            others.join(", ")
        )
    };
    finding.with_hint(hint)
}

/// Errors are non-fatal if the bot stays in the match, and takes part in it.
fn severity_of_errors(played: &CheckMatch) -> Severity {
    let evidence = played.evidence();
    let takes_part = evidence.has_acted || evidence.idleness.is_none();
    Severity::fatal_unless(takes_part && !played.was_removed())
}

fn check_answers(
    played: &CheckMatch,
    runner: &dyn CheckRunner,
    report: &mut CheckReport,
) -> Result<(), MatchError> {
    const NAME: &str = "answers each message";
    if played.was_removed() && played.fatal_miss().is_none() {
        report.add(NAME, Severity::Fatal, Some(played.removal_finding()));
        return Ok(());
    }
    let first_problem = played.requests().find(|entry| entry.symptom.is_some());
    let Some(entry) = played.fatal_miss().or(first_problem) else {
        report.add(NAME, Severity::Fatal, None);
        return Ok(());
    };
    let mut finding = runner.explain(played, runner.usual_settings(), entry)?;
    let is_wrong = matches!(entry.symptom, Some(Symptom::Malformed | Symptom::HandlerError));
    if is_wrong && finding.hint.is_none() {
        finding = finding.with_hint(NOT_MESSAGES);
    }
    report.add(NAME, severity_of_errors(played), Some(finding));
    Ok(())
}

fn check_handlers(played: &CheckMatch, script: Option<&Script>, report: &mut CheckReport) {
    let first_error = played.requests().find(|entry| entry.symptom.is_some());
    // A bot that was removed has not shown that it can handle all its messages.
    if first_error.is_some() || !played.was_removed() {
        let finding = first_error.map(|entry| played.finding(entry).with_hint(HANDLER_ERROR));
        let finding = finding.map(|finding| with_module_hint(finding, played, script));
        report.add("handles its messages without errors", severity_of_errors(played), finding);
    }
    if played.was_removed() {
        let mut finding = played.removal_finding();
        if played.player.status == Status::OverBudget {
            finding = finding.with_hint(OVER_BUDGET);
        }
        report.add("stays in the match", Severity::Fatal, Some(finding));
    }
}

fn check_activity(played: &CheckMatch, report: &mut CheckReport) {
    let finding = match &played.evidence().idleness {
        Some(idleness @ Idleness::Silent(silence)) => {
            let hint = if silence.error.is_some() { SILENT_AFTER_ERROR } else { SILENT };
            let problem = format!("it {}", describe_idleness(idleness));
            Some(Finding::new(problem).with_hint(hint))
        }
        Some(Idleness::NeverActed) | None => None,
    };
    report.add("keeps playing", Severity::NonFatal, finding);
}

fn check_actions(played: &CheckMatch, report: &mut CheckReport) {
    let evidence = played.evidence();
    let seconds = counted(evidence.time_in_play.as_secs() as usize, "second");
    let watched = format!("in the {seconds} of play for which it was watched");
    let finding = if evidence.actions.has_succeeded {
        None
    } else if let Some(RefusedAction { message, refusal }) = &evidence.actions.first_refusal {
        let reason = reason_for(refusal);
        let problem = format!(
            "the game refused all its moves and attacks {watched}, \
             the first with the reason {reason:?}"
        );
        let finding = Finding { got: Some(message.clone()), ..Finding::new(problem) };
        Some(finding.with_any_hint(refusal_hint(refusal)))
    } else if evidence.idleness == Some(Idleness::NeverActed) {
        Some(Finding::new(format!("it never moved or attacked {watched}")).with_hint(NEVER_ACTED))
    } else {
        return;
    };
    report.add("moves or attacks", Severity::Warning, finding);
}

fn refusal_hint(refusal: &ActionRefusal) -> Option<String> {
    match refusal {
        ActionRefusal::UnknownDirection => {
            Some(format!("The tag Direction must be one of {}.", direction_names().join(", ")))
        }
        ActionRefusal::UnreadableEnergy => Some(UNREADABLE_ENERGY.to_owned()),
        ActionRefusal::NotEnoughEnergy => Some(NOT_ENOUGH_ENERGY.to_owned()),
        ActionRefusal::Scripted(_) => None,
    }
}

/// Each of Botyard's warnings names its own cause, so this step needs no hint.
fn check_delivery(played: &CheckMatch, report: &mut CheckReport) {
    let evidence = played.evidence();
    let warning = evidence.first_warning.as_deref();
    if warning.is_some() || evidence.has_acted {
        report.add("sends messages that arrive", Severity::Warning, warning.map(Finding::new));
    }
}
