//! The steps that `botyard check ants` adds to those of every game.

mod hints;

use botyard_core::ExitStatus;
use botyard_core::settings::{changed, typed};
use botyard_referee::MatchError;
use botyard_referee::check::{
    AnswerSteps, CheckMatch, CheckReport, CheckRunner, Finding, GameCheck, Inaction, Severity,
    TranscriptEntry,
};
use serde_json::Value;

use crate::Settings;

/// Enough for a request of several reads of 4,096 bytes.
const MANY_ANTS: u32 = 60;
/// Enough to remove a hive that never answers.
const FEW_ROUNDS: u32 = 3;

/// What `ants` adds to the check that every game gets.
pub struct HiveCheck;

impl GameCheck for HiveCheck {
    fn settings(&self, usual: &Value) -> Value {
        with_ants(usual, 2, 30)
    }

    fn settings_up_to(&self, settings: &Value, round: u32) -> Value {
        changed(settings, |settings: &mut Settings| settings.rounds = round)
    }

    fn start_step(&self, played: &CheckMatch) -> &'static str {
        if played.is_on_stdio() { "starts" } else { "starts and registers" }
    }

    fn start_failure(&self, played: &CheckMatch, _: &dyn CheckRunner) -> Option<Finding> {
        hints::registration_failure(played)
    }

    fn answer_steps(&self) -> Option<AnswerSteps> {
        Some(AnswerSteps { first: "answers a round", later: "answers round after round" })
    }

    fn add_hint(&self, played: &CheckMatch, entry: &TranscriptEntry, finding: Finding) -> Finding {
        hints::add_hint(played, entry, finding)
    }

    fn own_steps(
        &self,
        played: &CheckMatch,
        runner: &dyn CheckRunner,
        report: &mut CheckReport,
    ) -> Result<(), MatchError> {
        check_colony_sizes(runner, played, report)?;
        check_quit(played, report);
        if played.notes.registrations > 0 {
            check_refusal(&runner.play_with_refused_registration()?, report);
        }
        Ok(())
    }

    fn inaction(&self, played: &CheckMatch, _: &Value) -> Option<Inaction> {
        let accepted = played.requests().filter(|entry| entry.was_accepted());
        let mut replies = accepted.filter_map(|entry| entry.reply.as_deref());
        let has_moved = replies.any(|reply| reply.contains(['N', 'E', 'S', 'W']));
        (!has_moved).then_some(Inaction::Idle("all its ants held in every round"))
    }
}

fn with_ants(usual: &Value, start_ants: u32, rounds: u32) -> Value {
    changed(usual, |settings: &mut Settings| {
        settings.rounds = rounds;
        settings.start_ants = start_ants;
        settings.max_ants = start_ants.max(15);
    })
}

/// Tries ever larger colonies, up to the first that the hive cannot answer for.
fn check_colony_sizes(
    runner: &dyn CheckRunner,
    first_match: &CheckMatch,
    report: &mut CheckReport,
) -> Result<(), MatchError> {
    let usual = runner.usual_settings();
    let steps = [
        ("sends one move for each ant", 5, Severity::Fatal),
        ("answers for a full colony", typed::<Settings>(usual).max_ants, Severity::Warning),
        ("reads long requests", MANY_ANTS, Severity::Warning),
    ];
    let mut most_ants = 0;
    let mut longest_answered = hints::longest_answered_request(first_match);
    for (name, ants, severity) in steps {
        if ants <= most_ants {
            continue;
        }
        let settings = with_ants(usual, ants, FEW_ROUNDS);
        let played = runner.play(&settings)?;
        let failure = match played.fatal_miss() {
            Some(miss) => {
                let hint = hints::short_read(&played, miss, longest_answered);
                Some(runner.explain(&played, &settings, miss)?.with_any_hint(hint))
            }
            None => played.was_removed().then(|| played.removal_finding()),
        };
        let colony = format!("The colony had {ants} ants");
        if !report.add(name, severity, failure.map(|finding| finding.with_observation(&colony))) {
            break;
        }
        most_ants = ants;
        longest_answered = longest_answered.max(hints::longest_answered_request(&played));
    }
    Ok(())
}

fn check_quit(played: &CheckMatch, report: &mut CheckReport) {
    const NAME: &str = "exits on quit";
    if !played.has_process() {
        return;
    }
    let (severity, finding) = match &played.evidence().exit_status {
        Some(ExitStatus::Exited(0)) => (Severity::NonFatal, None),
        Some(exit_status) => {
            let finding =
                played.final_message_finding(format!("after `quit`, its program {exit_status}"));
            (Severity::Warning, Some(hints::crash_on_quit(finding)))
        }
        None => {
            let finding =
                played.final_message_finding("it was still running two seconds after `quit`");
            let hint = r#"Exit on {"action":"quit"}: the match is over."#;
            (Severity::NonFatal, Some(finding.with_hint(hint)))
        }
    };
    report.add(NAME, severity, finding);
}

/// `played` is a match in which the hive's registration was to be refused.
fn check_refusal(played: &CheckMatch, report: &mut CheckReport) {
    if played.evidence().rejection.is_none() {
        return;
    }
    let finding = played.notes.was_killed.then(|| {
        Finding::new("it was still running two seconds after its registration was refused")
            .with_hint("Read the answer to the registration, and exit if it is ERROR.")
    });
    report.add("exits on ERROR", Severity::NonFatal, finding);
}
