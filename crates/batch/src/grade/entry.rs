//! What a grading stores of each submission.

use botyard_bots::class::Student;
use botyard_core::text::{printable, shorten};
use botyard_referee::check::{CheckStep, Finding};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

const LINES_AT_EACH_END: usize = 30;
const MAX_LINE_CHARS: usize = 600;

/// A submission, with all that is known of it apart from its matches.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entry {
    pub student: Student,
    /// Where it lay, as the user named it.
    pub path: String,
    /// Its own name, without the teacher's folders.
    pub label: String,
    pub is_late: bool,
    /// What its matches are stored under. It is `None` if no bot was found in it.
    pub hash: Option<String>,
    /// The fingerprints of its source files, in ascending order.
    pub code: Vec<String>,
    pub is_starter_kit: bool,
    /// `None` until this machine has built and checked it.
    pub review: Option<Review>,
    /// What has kept this machine from building, checking or playing it.
    pub machine_fault: Option<String>,
}

/// What building and checking a submission have shown.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Review {
    pub recognised: Option<String>,
    pub build_output: String,
    pub steps: Vec<CheckedStep>,
    /// Why it cannot play, by its own fault.
    pub failure: Option<String>,
}

/// One step of a submission's check.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CheckedStep {
    pub name: String,
    pub outcome: StepOutcome,
    pub problem: Option<String>,
    pub cure: Option<String>,
    pub sent: Option<String>,
    pub got: Option<String>,
    pub log: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StepOutcome {
    Passed,
    Warning,
    Failed,
}

impl Entry {
    /// What tells it from its student's other submissions.
    pub(super) fn contents(&self) -> &String {
        self.hash.as_ref().unwrap_or(&self.label)
    }

    /// The hash of a bot that has been checked and can play.
    pub(super) fn playing_hash(&self) -> Option<&String> {
        let can_play = self.review.as_ref()?.failure.is_none();
        if can_play { self.hash.as_ref() } else { None }
    }
}

impl Review {
    /// Whether the build or any step of the check has failed.
    pub(super) fn has_failed_a_step(&self) -> bool {
        self.failure.is_some() || self.steps.iter().any(|step| step.outcome == StepOutcome::Failed)
    }
}

impl From<CheckStep> for CheckedStep {
    fn from(step: CheckStep) -> Self {
        let outcome = match (&step.finding, step.ok) {
            (None, _) => StepOutcome::Passed,
            (Some(_), true) => StepOutcome::Warning,
            (Some(_), false) => StepOutcome::Failed,
        };
        let Finding { problem, hint, sent, got, log, .. } = step.finding.unwrap_or_default();
        let texts = [Some(problem), hint, sent, got, log];
        let shown = |text: Option<String>| Some(abridged(&text?)).filter(|text| !text.is_empty());
        let [problem, cure, sent, got, log] = texts.map(shown);
        Self { name: step.name.to_owned(), outcome, problem, cure, sent, got, log }
    }
}

/// A bot's output, printable and with both ends of it, as an error may be named at either.
pub(super) fn abridged(text: &str) -> String {
    let mut lines = Vec::from_iter(text.trim_end().lines());
    if lines.len() > 2 * LINES_AT_EACH_END {
        lines.splice(LINES_AT_EACH_END..lines.len() - LINES_AT_EACH_END, ["[…]"]);
    }
    lines.into_iter().map(|line| shorten(&printable(line), MAX_LINE_CHARS)).join("\n")
}
