//! A whole check of a bot: its game's steps, a hint for a crash, and a try in the sandbox.

use botyard_bots::{BotKind, BotSpec, PrepareError, PrepareOptions, Sandboxed};
use botyard_link::sandbox;
use botyard_referee::{CheckReport, Finding, Severity};

use crate::{AnyGame, Interrupted, MatchSpec, RunContext};

const SANDBOX_STEP: &str = "plays in the sandbox, as in a tournament";

/// For the spec's one bot. An error is never the bot's fault.
pub fn examine(
    game: &dyn AnyGame,
    spec: &MatchSpec,
    context: &RunContext,
) -> anyhow::Result<CheckReport> {
    let mut report = game.check(spec, context)?;
    if let Some(fault) = report.first_fault()
        && let Some(hint) = spec.bots[0].diagnose(fault)?
        && let Some(failure) = report.first_failure_mut()
    {
        failure.set_cure(hint);
    }
    Ok(report)
}

/// Adds a step for a bot that has played outside the sandbox, and that a tournament would put in.
pub fn examine_in_sandbox(
    game: &dyn AnyGame,
    (named, options): (&BotSpec, &PrepareOptions),
    spec: &MatchSpec,
    context: &RunContext,
    report: &mut CheckReport,
) -> Result<(), Interrupted> {
    let is_program = matches!(spec.bots[0].kind, BotKind::Program(..));
    if !named.has_files() || !is_program || options.sandboxes_folders() || !report.can_play() {
        return Ok(());
    }
    if sandbox::check_available().is_err() {
        tracing::info!("this machine has no sandbox, so the bot was not tried as in a tournament");
        return Ok(());
    }
    let options = PrepareOptions { sandboxed: Sandboxed::Folders, ..options.clone() };
    let outcome = match named.prepare_again(game, &options, &spec.bots[0]) {
        Ok(bot) => examine(game, &spec.with_bots(vec![bot]), context).map(first_fatal_finding),
        Err(error @ PrepareError::Machine(_)) => Err(error.into()),
        Err(error) => Ok(Some(Finding::new(error.to_string()))),
    };
    match outcome {
        Ok(finding) => report.add(SANDBOX_STEP, Severity::Fatal, finding),
        Err(error) if error.is::<Interrupted>() => return Err(Interrupted),
        Err(error) => {
            let problem = format!("it could not be tried, which is not the bot's fault: {error:#}");
            report.add(SANDBOX_STEP, Severity::Warning, Some(Finding::new(problem)))
        }
    };
    Ok(())
}

fn first_fatal_finding(mut report: CheckReport) -> Option<Finding> {
    report.bear();
    let failure = report.first_failure_mut()?;
    let finding = failure.finding.take()?;
    let problem = format!("the step \"{}\" fails there: {}", failure.name, finding.problem);
    Some(Finding { problem, ..finding })
}
