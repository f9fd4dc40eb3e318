//! The last step of a check: whether the bot also plays in the sandbox.

use botyard_bots::{BotKind, BotSpec, PrepareError, PrepareOptions, Sandboxed};
use botyard_link::{OwnCore, sandbox};
use botyard_referee::check::{CheckReport, Finding, Severity};
use botyard_referee::{MatchError, MatchSpec, RunContext};

use super::check;
use super::stdio::SLOW_ANSWER;

const STEP: &str = "plays in the sandbox, as in a tournament";

/// Adds a step for a bot that has played outside the sandbox, and that a tournament would put in.
/// The spec's one bot was prepared from `named` with `options`.
pub fn check_in_sandbox(
    spec: &MatchSpec,
    named: &BotSpec,
    options: &PrepareOptions,
    context: &RunContext,
    report: &mut CheckReport,
) -> Result<(), MatchError> {
    let is_program = matches!(spec.bots[0].kind, BotKind::Program(..));
    if !named.has_files() || !is_program || options.sandboxes_folders() || !report.can_play() {
        return Ok(());
    }
    if sandbox::check_available().is_err() {
        tracing::info!("this machine has no sandbox, so the bot was not tried as in a tournament");
        return Ok(());
    }
    let options = PrepareOptions { sandboxed: Sandboxed::Folders, ..options.clone() };
    let outcome = match named.prepare_again(spec.game, &options, &spec.bots[0]) {
        Ok(bot) => {
            let _core = OwnCore::as_in_tournament();
            check(&spec.with_bots(vec![bot]), context).map(first_fatal_finding)
        }
        Err(PrepareError::Machine(fault)) => Err(fault.into()),
        Err(error) => Ok(Some(Finding::new(error.to_string()))),
    };
    match outcome {
        Ok(finding) => report.add(STEP, Severity::Fatal, finding),
        Err(MatchError::Interrupted) => return Err(MatchError::Interrupted),
        Err(error) => {
            let problem = format!("it could not be tried, which is not the bot's fault: {error}");
            report.add(STEP, Severity::Warning, Some(Finding::new(problem)))
        }
    };
    Ok(())
}

fn first_fatal_finding(mut report: CheckReport) -> Option<Finding> {
    report.excuse_non_fatal_failures();
    let failure = report.first_failure_mut()?;
    let finding = failure.finding.take()?;
    let problem = format!("the step \"{}\" fails there: {}", failure.name, finding.problem);
    let finding = Finding { problem, ..finding };
    if finding.hint.as_deref() == Some(SLOW_ANSWER) {
        return Some(finding.with_observation("There all its threads share one core"));
    }
    Some(finding)
}
