//! Whether a version passes, and what its team is told about that.

use botyard_batch::with_causes;
use botyard_bots::{MachineFault, PrepareError};
use botyard_core::text::printable;
use botyard_referee::MatchError;
use botyard_referee::check::{CheckReport, Finding, Inaction, Severity};
use itertools::Itertools;

use crate::contest::Contest;
use crate::error::{ContestError, Result};
use crate::store::{CheckStatus, Db, Version};

/// What a version's build and check have shown.
pub struct Checked {
    pub build_output: String,
    pub report: CheckReport,
    pub inaction: Option<Inaction>,
}

/// Stores how a version's check has ended.
pub fn record(contest: &Contest, version: &Version, outcome: Result<Checked>) -> Result<()> {
    let status = match outcome {
        Ok(checked) => contest.store.write(|db| record_report(db, version, checked))?,
        Err(error) if is_the_bots_fault(&error) => {
            let output = printable_lines(&with_causes(&error));
            contest.store.write(|db| db.record_check(version.id, CheckStatus::Failed, &output))?;
            CheckStatus::Failed
        }
        Err(error) => return postpone(contest, version, &error),
    };
    let outcome = if status == CheckStatus::Ready { "ready" } else { "failed" };
    contest.metrics.count_check(outcome);
    tracing::info!(version = version.id, outcome, "checked");
    Ok(())
}

fn record_report(db: Db, version: &Version, checked: Checked) -> Result<CheckStatus> {
    let Checked { build_output, mut report, inaction } = checked;
    if report.is_ok() {
        match inaction {
            Some(inaction) => add_inaction(&mut report, &inaction, db.acting_rival(version)?),
            None => db.note_that_it_acts(version.id)?,
        }
    }
    let status = if report.is_ok() { CheckStatus::Ready } else { CheckStatus::Failed };
    let output = format!("{}\n\n{}", build_output.trim(), report.0.iter().join("\n"));
    db.record_check(version.id, status, &printable_lines(&output))?;
    Ok(status)
}

/// A bot that answers but does nothing is a fair first upload. It never replaces one that acts,
/// whose number is `acting_number`.
fn add_inaction(report: &mut CheckReport, inaction: &Inaction, acting_number: Option<u32>) {
    let (severity, finding) = match (inaction, acting_number) {
        (Inaction::Absent(seen), _) => {
            let hint = "A bot that takes no part cannot be entered. Is this the right file?";
            (Severity::Fatal, Finding::new(*seen).with_hint(hint))
        }
        (Inaction::Idle(seen), Some(number)) => {
            let hint = format!("A bot that never acts does not replace v{number}, which does.");
            (Severity::Fatal, Finding::new(*seen).with_hint(hint))
        }
        (Inaction::Idle(seen), None) => (Severity::Warning, Finding::new(*seen)),
    };
    report.add("acts", severity, Some(finding));
}

fn printable_lines(output: &str) -> String {
    output.trim().lines().map(printable).join("\n")
}

fn is_the_bots_fault(error: &ContestError) -> bool {
    match error {
        ContestError::Prepare(error) => error.is_the_bots_fault(),
        ContestError::Match(MatchError::Build(_)) => true,
        _ => false,
    }
}

fn machine_fault(error: &ContestError) -> Option<&MachineFault> {
    match error {
        ContestError::Prepare(PrepareError::Machine(fault))
        | ContestError::Match(MatchError::Machine(fault)) => Some(fault),
        _ => None,
    }
}

/// Leaves a version for later, after an error of this machine. The error may name this server's
/// paths, so only the log gets it whole.
fn postpone(contest: &Contest, version: &Version, error: &ContestError) -> Result<()> {
    tracing::error!(version = version.id, error = with_causes(error), "cannot check");
    if let Some(MachineFault::CacheUnusable { .. }) = machine_fault(error) {
        contest.stalled_checks.note_cache_failure(version.id);
    } else {
        contest.stalled_checks.note_failure(version.id);
    }
    let missing_tool = match machine_fault(error) {
        Some(MachineFault::MissingToolchain(command)) => {
            format!(" It lacks `{}`.", printable(command))
        }
        _ => String::new(),
    };
    let output = format!(
        "The server cannot check it just now, which is not the bot's fault.{missing_tool} It keeps \
         trying. Tell the organiser if this lasts."
    );
    contest.store.write(|db| db.record_check(version.id, CheckStatus::Checking, &output))
}

#[cfg(test)]
mod tests {
    use botyard_core::InputError;

    use super::*;
    use crate::testing::TestContest;

    /// Whether a version has passed, and the output that its team is shown.
    struct CheckOutcome {
        status: CheckStatus,
        output: String,
    }

    /// Records a check that has ended with this error, and returns what its team is shown.
    fn record_error(test: &TestContest, error: impl Into<ContestError>) -> CheckOutcome {
        let id = test.add_version(test.add_team("Ada").id, CheckStatus::Checking);
        let version = test.read(|db| db.version(id));
        record(&test.contest, &version, Err(error.into())).unwrap();
        let status = test.read(|db| db.version(id)).status;
        CheckOutcome { status, output: test.read(|db| db.check_output(id)) }
    }

    #[test]
    fn a_version_fails_for_an_error_of_its_own() {
        let test = TestContest::new("[games.ants]");
        let outcome = record_error(&test, PrepareError::Input(InputError::new("no main file")));
        assert_eq!(outcome.status, CheckStatus::Failed);
        assert_eq!(outcome.output, "no main file");
    }

    #[test]
    fn an_error_of_this_machine_postpones_the_check_and_is_not_quoted() {
        let test = TestContest::new("[games.ants]");
        let outcome = record_error(&test, MatchError::machine("cannot read /srv/cache", "gone"));
        assert_eq!(outcome.status, CheckStatus::Checking);
        assert!(outcome.output.starts_with("The server cannot check it just now"));
        assert!(!outcome.output.contains("/srv/cache"));
    }

    #[test]
    fn a_team_is_told_which_toolchain_the_server_lacks() {
        let test = TestContest::new("[games.ants]");
        let fault = MachineFault::MissingToolchain("javac".to_owned());
        let outcome = record_error(&test, PrepareError::Machine(fault));
        assert_eq!(outcome.status, CheckStatus::Checking);
        assert!(outcome.output.contains(" It lacks `javac`. "), "{}", outcome.output);
    }
}
