//! The steps of `botyard check ants`.

mod cures;

use botyard_core::ExitStatus;
use botyard_referee::diagnosis::{
    Deadline, Retrial, check_answer_count, explain_miss, protocol_clue, stdio_start_failure,
    with_patience,
};
use botyard_referee::{CheckMatch, CheckReport, CheckRunner, Finding, Severity, TranscriptEntry};

use crate::{Ants, Settings};

/// Enough for a request of several reads of 4,096 bytes.
const MANY_ANTS: u32 = 60;
/// Enough to remove a hive that never answers.
const FEW_ROUNDS: u32 = 3;

pub async fn check(
    runner: &impl CheckRunner<Ants>,
    report: &mut CheckReport,
) -> anyhow::Result<()> {
    let settings = with_ants(runner, 2, 30);
    let trial = runner.trial(settings.clone(), None).await?;
    let brief = with_ants(runner, 2, 1);
    let protocol_clue = protocol_clue(runner, &trial, brief, None).await?;

    let (name, failure) = match trial.is_on_stdio() {
        true => ("starts", stdio_start_failure(&trial)),
        false => ("starts and registers", cures::registration_failure(&trial)),
    };
    let failure = failure.map(|finding| protocol_clue.amend(finding));
    if !report.add(name, Severity::Fatal, failure) {
        return Ok(());
    }
    check_registrations(&trial, report);

    let first_miss = trial.requests().next().filter(|entry| entry.is_miss());
    let failure = explain(runner, &settings, &trial, first_miss).await?;
    let failure = failure.map(|finding| protocol_clue.amend(finding));
    report.add("answers a round", Severity::bearable_if(trial.has_answered()), failure);
    if !report.can_play() {
        return Ok(());
    }
    let later_miss = trial.fatal_miss().or_else(|| {
        let mut after_an_answer = trial.requests().skip_while(|entry| entry.is_miss());
        after_an_answer.find(|entry| entry.is_miss())
    });
    let failure = explain(runner, &settings, &trial, later_miss).await?;
    report.add("answers round after round", Severity::bearable_if(!trial.was_removed()), failure);
    if !report.can_play() || !check_answer_count(&trial, report) {
        return Ok(());
    }

    check_colony_sizes(runner, &trial, report).await?;
    check_quit(&trial, report);
    if trial.notes.registrations > 0 {
        check_refusal(&runner.turn_away().await?, report);
    }
    Ok(())
}

fn with_ants(runner: &impl CheckRunner<Ants>, start_ants: u32, rounds: u32) -> Settings {
    Settings { rounds, start_ants, max_ants: start_ants.max(15), ..runner.settings() }
}

/// The finding for a miss in a trial with these settings.
async fn explain(
    runner: &impl CheckRunner<Ants>,
    settings: &Settings,
    trial: &CheckMatch,
    miss: Option<&TranscriptEntry>,
) -> anyhow::Result<Option<Finding>> {
    let plan = |miss: &TranscriptEntry| {
        let rounds = miss.step.unwrap_or(1);
        let timeout = with_patience(settings.timeout);
        let patient = Settings { rounds, timeout, ..settings.clone() };
        Retrial { settings: patient, opponent: None, deadline: Deadline::Reply(settings.timeout) }
    };
    explain_miss(runner, trial, miss, plan, cures::diagnose).await
}

fn check_registrations(trial: &CheckMatch, report: &mut CheckReport) {
    const NAME: &str = "registers once";
    const CURE: &str = "Register once, at the start. A second registration can take a second seat.";
    let count = trial.notes.registrations;
    if count > 1 {
        let finding = Finding::new(format!("it registered {count} times")).with_cure(CURE);
        report.add(NAME, Severity::Bearable, Some(finding));
    } else if count == 1 {
        let finding = trial.evidence().rejection.as_ref().map(|rejection| {
            let problem = format!(
                "it registered, but the discovery service refused another message from it: {}",
                rejection.reason
            );
            Finding { got: Some(rejection.message.clone()), ..Finding::new(problem) }
        });
        report.add(NAME, Severity::Warning, finding);
    }
}

/// Tries ever larger colonies, up to the first that the hive cannot answer for.
async fn check_colony_sizes(
    runner: &impl CheckRunner<Ants>,
    first_trial: &CheckMatch,
    report: &mut CheckReport,
) -> anyhow::Result<()> {
    let steps = [
        ("sends one move for each ant", 5, Severity::Fatal),
        ("answers for a full colony", runner.settings().max_ants, Severity::Warning),
        ("reads long requests", MANY_ANTS, Severity::Warning),
    ];
    let mut most_ants = 0;
    let mut longest_answered = cures::longest_answered_request(first_trial);
    for (name, ants, severity) in steps {
        if ants <= most_ants {
            continue;
        }
        let settings = with_ants(runner, ants, FEW_ROUNDS);
        let trial = runner.trial(settings.clone(), None).await?;
        let failure = match trial.fatal_miss() {
            Some(miss) => {
                let cure = cures::short_read(&trial, miss, longest_answered);
                let finding = explain(runner, &settings, &trial, Some(miss)).await?;
                finding.map(|finding| finding.with_any_cure(cure))
            }
            None => trial.was_removed().then(|| trial.removal_finding()),
        };
        let colony = format!("The colony had {ants} ants");
        if !report.add(name, severity, failure.map(|finding| finding.with_observation(&colony))) {
            break;
        }
        most_ants = ants;
        longest_answered = longest_answered.max(cures::longest_answered_request(&trial));
    }
    Ok(())
}

fn check_quit(trial: &CheckMatch, report: &mut CheckReport) {
    const NAME: &str = "exits on quit";
    if !trial.has_process() {
        return;
    }
    let (severity, finding) = match &trial.evidence().exit_status {
        Some(ExitStatus::Exited(0)) => (Severity::Bearable, None),
        Some(exit_status) => {
            let finding =
                trial.final_message_finding(format!("after `quit`, its program {exit_status}"));
            (Severity::Warning, Some(cures::crash_on_quit(finding)))
        }
        None => {
            let finding =
                trial.final_message_finding("it was still running two seconds after `quit`");
            let cure = r#"Exit on {"action":"quit"}: the match is over."#;
            (Severity::Bearable, Some(finding.with_cure(cure)))
        }
    };
    report.add(NAME, severity, finding);
}

/// `trial` is one in which the hive's registration was to be refused.
fn check_refusal(trial: &CheckMatch, report: &mut CheckReport) {
    if trial.evidence().rejection.is_none() {
        return;
    }
    let finding = trial.notes.was_killed.then(|| {
        Finding::new("it was still running two seconds after its registration was refused")
            .with_cure("Read the answer to the registration, and exit if it is ERROR.")
    });
    report.add("exits on ERROR", Severity::Bearable, finding);
}
