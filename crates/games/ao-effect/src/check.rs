//! The steps of `botyard check ao-effect`, and the cures that their evidence points to.

use std::time::Duration;

use botyard_aos::{WARNING, missing_module};
use botyard_core::settings::DurationSetting;
use botyard_core::text::counted;
use botyard_core::{Idleness, Refusal, RefusedAction, Status, Symptom};
use botyard_referee::diagnosis::{check_answer_count, diagnose, stdio_start_failure};
use botyard_referee::{CheckMatch, CheckReport, CheckRunner, Finding, Level, Script, Severity};

use crate::rules::{direction_names, reason_for};
use crate::{AoEffect, Settings};

const LOAD_ERROR: &str = "This is a Lua syntax error, or an error outside any handler. \
    Mend the line that is named.";
const HANDLER_ERROR: &str = "This is an error in a handler. \
    Mend the line that is named; all that the handler sent was dropped.";
const OVER_BUDGET: &str = "It used more than a Lua process may. \
    Look for an endless loop, or for data that grows without end.";
const NOT_MESSAGES: &str = r#"Answer every line with a JSON list of messages, such as [{"Target":"game","Action":"GetGameState"}], or with [] if there is nothing to send."#;
const SILENT: &str = "A bot acts only when a message arrives. \
    Make sure that every path through its handlers asks for the state again.";
const SILENT_AFTER_ERROR: &str = "Its loop stopped at an error. An error drops all that the \
    handler sent, and may leave a flag such as InAction set. Mend the error first.";
const NEVER_ACTED: &str = "If it waits for something that takes longer, such as more energy, \
    nothing is wrong. Otherwise send PlayerMove with a Direction, or PlayerAttack with AttackEnergy.";
const UNREADABLE_ENERGY: &str =
    r#"Give the energy of an attack in the tag AttackEnergy, as in AttackEnergy = "5"."#;
const NOT_ENOUGH_ENERGY: &str =
    "Attack with no more than the `energy` that the game's state shows for the bot.";

pub async fn check(
    runner: &impl CheckRunner<AoEffect>,
    report: &mut CheckReport,
) -> anyhow::Result<()> {
    let usual = runner.settings();
    let spans = |latencies: u32| {
        DurationSetting((latencies * usual.latency.0).min(Duration::from_hours(24)))
    };
    let settings = Settings { wait: spans(20), duration: spans(600), ..usual };
    // An opponent that comes close and hits makes a bot show most of its handlers.
    let trial = runner.trial(settings, Some(Level::Greedy)).await?;
    if !report.add("loads", Severity::Fatal, load_failure(&trial, runner.script())) {
        return Ok(());
    }
    if trial.is_on_stdio() {
        check_answers(&trial, report);
    } else {
        check_handlers(&trial, runner.script(), report);
    }
    if !trial.was_removed() && check_answer_count(&trial, report) {
        check_activity(&trial, report);
        check_actions(&trial, report);
        check_delivery(&trial, report);
    }
    Ok(())
}

fn load_failure(trial: &CheckMatch, script: Option<&Script>) -> Option<Finding> {
    if trial.is_on_stdio() {
        return stdio_start_failure(trial);
    }
    if !trial.was_removed() || trial.requests().next().is_some() {
        return None;
    }
    let cure = match trial.player.status {
        Status::Invalid => Some(LOAD_ERROR),
        Status::OverBudget => Some(OVER_BUDGET),
        _ => None,
    };
    Some(with_module_cure(trial.removal_finding().with_any_cure(cure), script))
}

/// Replaces the cure of a Lua error, if the error is that `require` did not find a module.
fn with_module_cure(finding: Finding, script: Option<&Script>) -> Finding {
    let (Some(module), Some(script)) = (missing_module(&finding.problem), script) else {
        return finding;
    };
    let others = script.modules.keys().filter(|path| **path != script.file);
    let others = Vec::from_iter(others.map(|path| format!("`{path}`")));
    let cure = if others.is_empty() {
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
    finding.with_cure(cure)
}

/// Errors are bearable if the bot stays in the match, and takes part in it.
fn severity_of_errors(trial: &CheckMatch) -> Severity {
    let evidence = trial.evidence();
    let takes_part = evidence.has_acted || evidence.idleness.is_none();
    Severity::bearable_if(takes_part && !trial.was_removed())
}

fn check_answers(trial: &CheckMatch, report: &mut CheckReport) {
    const NAME: &str = "answers each message";
    if trial.was_removed() && trial.fatal_miss().is_none() {
        report.add(NAME, Severity::Fatal, Some(trial.removal_finding()));
        return;
    }
    let first_problem = trial.requests().find(|entry| entry.symptom.is_some());
    let finding = trial.fatal_miss().or(first_problem).map(|entry| {
        let finding = diagnose(trial, entry);
        let is_wrong = matches!(entry.symptom, Some(Symptom::Malformed | Symptom::HandlerError));
        if is_wrong && finding.cure.is_none() { finding.with_cure(NOT_MESSAGES) } else { finding }
    });
    report.add(NAME, severity_of_errors(trial), finding);
}

fn check_handlers(trial: &CheckMatch, script: Option<&Script>, report: &mut CheckReport) {
    let first_error = trial.requests().find(|entry| entry.symptom.is_some());
    // A bot that was removed has not shown that it can handle all its messages.
    if first_error.is_some() || !trial.was_removed() {
        let finding = first_error.map(|entry| trial.finding(entry).with_cure(HANDLER_ERROR));
        let finding = finding.map(|finding| with_module_cure(finding, script));
        report.add("handles its messages without errors", severity_of_errors(trial), finding);
    }
    if trial.was_removed() {
        let cure = (trial.player.status == Status::OverBudget).then_some(OVER_BUDGET);
        let finding = trial.removal_finding().with_any_cure(cure);
        report.add("stays in the match", Severity::Fatal, Some(finding));
    }
}

fn check_activity(trial: &CheckMatch, report: &mut CheckReport) {
    let evidence = trial.evidence();
    let remark = trial.notes.remark.as_deref().unwrap_or_default();
    let finding = |cure| Finding::new(format!("it {remark}")).with_cure(cure);
    let silence = match evidence.idleness {
        Some(Idleness::Silent) => Some(finding(SILENT)),
        Some(Idleness::SilentAfterError) => Some(finding(SILENT_AFTER_ERROR)),
        Some(Idleness::NeverActed) | None => None,
    };
    report.add("keeps playing", Severity::Bearable, silence);
}

fn check_actions(trial: &CheckMatch, report: &mut CheckReport) {
    let evidence = trial.evidence();
    let seconds = counted(evidence.time_in_play.as_secs() as usize, "second");
    let watched = format!("in the {seconds} of play for which it was watched");
    let finding = if evidence.actions.has_succeeded {
        None
    } else if let Some(RefusedAction { message, refusal }) = &evidence.actions.first_refusal {
        let reason = reason_for(refusal);
        let problem = format!(
            "the game refused all its moves and attacks {watched}, the first with the reason {reason:?}"
        );
        let finding = Finding { got: Some(message.clone()), ..Finding::new(problem) };
        Some(finding.with_any_cure(refusal_cure(refusal)))
    } else if evidence.idleness == Some(Idleness::NeverActed) {
        Some(Finding::new(format!("it never moved or attacked {watched}")).with_cure(NEVER_ACTED))
    } else {
        return;
    };
    report.add("moves or attacks", Severity::Warning, finding);
}

fn refusal_cure(refusal: &Refusal) -> Option<String> {
    match refusal {
        Refusal::UnknownDirection => {
            Some(format!("The tag Direction must be one of {}.", direction_names().join(", ")))
        }
        Refusal::UnreadableEnergy => Some(UNREADABLE_ENERGY.to_owned()),
        Refusal::NotEnoughEnergy => Some(NOT_ENOUGH_ENERGY.to_owned()),
        Refusal::Scripted(_) => None,
    }
}

/// Each of Botyard's warnings names its own cause, so this step needs no cure.
fn check_delivery(trial: &CheckMatch, report: &mut CheckReport) {
    let logs = trial.entries.iter().filter_map(|entry| entry.log.as_deref());
    let warning = logs.flat_map(str::lines).find_map(|line| line.strip_prefix(WARNING));
    if warning.is_some() || trial.evidence().has_acted {
        report.add("sends messages that arrive", Severity::Warning, warning.map(Finding::new));
    }
}
