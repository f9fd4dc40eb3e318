//! The steps of `botyard check empire`.

mod cures;

use botyard_core::{ExitStatus, Symptom};
use botyard_referee::diagnosis::{
    Deadline, Retrial, check_answer_count, explain_miss, protocol_clue, stdio_start_failure,
    with_patience,
};
use botyard_referee::{
    CheckMatch, CheckReport, CheckRunner, Finding, Level, Severity, TranscriptEntry,
};

use crate::wire::Command;
use crate::{Empire, Phase, Settings};

const OPPONENT: Option<Level> = Some(Level::Idle);

pub async fn check(
    runner: &impl CheckRunner<Empire>,
    report: &mut CheckReport,
) -> anyhow::Result<()> {
    // With money to spend, a bot shows what it does in every phase.
    let settings = Settings { rounds: 6, start_money: 30, ..runner.settings() };
    let trial = runner.trial(settings.clone(), OPPONENT).await?;
    let failure = start_failure(runner, &settings, &trial).await?;
    if !report.add("starts and gives its name", Severity::Fatal, failure) {
        return Ok(());
    }

    let turns = turns(&trial);
    let has_played = turns.iter().any(|turn| turn.iter().any(|entry| entry.symptom.is_none()));
    // After one line too many on stdout, every answer is taken for that of a later request.
    let is_in_step = trial.evidence().stdio.extra_lines.is_empty()
        || trial.requests().any(TranscriptEntry::is_silence);
    let severity = Severity::bearable_if(has_played && is_in_step && !trial.was_removed());

    let first_miss = trial.requests().find(|entry| entry.is_miss());
    let miss_in_round_one = first_miss.filter(|miss| miss.step == Some(1));
    let failure = explain(runner, &settings, &trial, miss_in_round_one).await?;
    report.add("answers a turn with commands", severity, failure);
    let later_miss = trial.fatal_miss().or(first_miss).filter(|miss| miss.step > Some(1));
    if miss_in_round_one.is_none() || later_miss.is_some() {
        let failure = explain(runner, &settings, &trial, later_miss).await?;
        report.add("answers turn after turn", severity, failure);
    }
    if first_miss.is_some() || !check_answer_count(&trial, report) {
        return Ok(());
    }

    report.add("ends its turns with pass", severity, unended_turn(&trial, &turns));
    check_commands(&trial, &turns, severity, report);
    check_gameover(&trial, report);
    Ok(())
}

/// The requests of each of the bot's turns.
fn turns(trial: &CheckMatch) -> Vec<&[TranscriptEntry]> {
    let by_round = trial.entries.chunk_by(|one, next| one.step == next.step);
    by_round.filter(|turn| turn[0].step > Some(0)).collect()
}

async fn start_failure(
    runner: &impl CheckRunner<Empire>,
    settings: &Settings,
    trial: &CheckMatch,
) -> anyhow::Result<Option<Finding>> {
    let Some(greeting) = trial.requests().next() else { return Ok(Some(trial.removal_finding())) };
    if !greeting.is_miss() {
        return Ok(None);
    }
    let mut failure = if trial.is_on_stdio() { stdio_start_failure(trial) } else { None };
    if failure.is_none() {
        failure = explain(runner, settings, trial, Some(greeting)).await?;
    }
    let brief = Settings { rounds: 1, ..settings.clone() };
    let clue = protocol_clue(runner, trial, brief, OPPONENT).await?;
    Ok(failure.map(|finding| clue.amend(finding)))
}

/// The finding for a miss in a trial with these settings.
async fn explain(
    runner: &impl CheckRunner<Empire>,
    settings: &Settings,
    trial: &CheckMatch,
    miss: Option<&TranscriptEntry>,
) -> anyhow::Result<Option<Finding>> {
    explain_miss(runner, trial, miss, |miss| plan_retrial(settings, miss), cures::diagnose).await
}

/// Plays up to the round of the miss, with more time for the request that was missed.
fn plan_retrial(settings: &Settings, miss: &TranscriptEntry) -> Retrial<Empire> {
    let round = miss.step.unwrap_or(0);
    let mut patient = Settings { rounds: round.max(1), ..settings.clone() };
    let deadline = if round == 0 {
        patient.startup = with_patience(settings.startup.max(settings.timeout));
        Deadline::Startup
    } else {
        patient.timeout = with_patience(settings.timeout);
        patient.round_length = with_patience(settings.round_length);
        Deadline::Reply(settings.timeout.min(settings.round_length))
    };
    Retrial { settings: patient, opponent: OPPONENT, deadline }
}

/// The first turn that the referee had to end.
fn unended_turn(trial: &CheckMatch, turns: &[&[TranscriptEntry]]) -> Option<Finding> {
    let last = turns.iter().filter_map(|turn| turn.last()).find(|last| last.symptom.is_some())?;
    let cure = match last.symptom {
        Some(Symptom::TurnTooLong) => cures::SLOW_TURN,
        _ => cures::NEVER_PASSED,
    };
    Some(trial.finding(last).with_cure(cure))
}

fn check_commands(
    trial: &CheckMatch,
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
                (None, Some(phase)) => reached = phase,
                (Some(Symptom::Illegal), Some(phase)) if phase < reached => {
                    out_of_phase = out_of_phase.or(Some(entry));
                }
                (Some(Symptom::Illegal), _) => illegal = illegal.or(Some(entry)),
                _ => {}
            }
        }
    }
    let finding = out_of_phase.map(|entry| trial.finding(entry).with_cure(cures::OUT_OF_PHASE));
    report.add("keeps to the order of the phases", severity, finding);
    let finding = illegal.map(|entry| trial.finding(entry).with_cure(cures::ILLEGAL));
    report.add("gives only legal commands", Severity::Warning, finding);
}

/// A bot need not answer `"gameover"`, so the step is left out if it does nothing that can be seen.
fn check_gameover(trial: &CheckMatch, report: &mut CheckReport) {
    let evidence = trial.evidence();
    let finding = match (&evidence.final_message_symptom, &evidence.exit_status) {
        (Some(Symptom::HttpStatus(status)), _) => Some(cures::refused_gameover(trial, *status)),
        (_, Some(ExitStatus::Exited(0))) => None,
        (_, Some(exit_status)) => Some(
            trial.final_message_finding(format!(r#"after "gameover", its program {exit_status}"#)),
        ),
        (None, None) if !trial.is_on_stdio() => None,
        _ => {
            let finding =
                trial.final_message_finding(r#"it printed an error when it got "gameover""#);
            if !finding.shows_stack_trace() {
                return;
            }
            Some(finding)
        }
    };
    report.add("accepts gameover", Severity::Warning, finding);
}
