//! What a check has found.

use std::fmt;

use botyard_core::Fault;
use botyard_core::text::{counted, printable, shorten};
use serde::Serialize;

use super::clues;

/// What was seen when a step did not pass.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Finding {
    pub problem: String,
    /// What to change, which users know as the cure. There is none unless what was seen points
    /// to it.
    #[serde(rename = "cure")]
    pub hint: Option<String>,
    pub sent: Option<String>,
    pub got: Option<String>,
    /// What the bot printed around that moment, with its lines.
    pub log: Option<String>,
    /// Why the referee removed the bot, if this problem led to that.
    #[serde(skip)]
    pub fault: Option<Fault>,
}

impl Finding {
    pub fn new(problem: impl Into<String>) -> Self {
        Self { problem: problem.into(), ..Self::default() }
    }

    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Adds a hint if there is one that fits.
    pub fn with_any_hint(self, hint: Option<impl Into<String>>) -> Self {
        Self { hint: hint.map(Into::into).or(self.hint), ..self }
    }

    /// Adds a sentence, without its full stop, about something else that was seen.
    pub fn with_observation(self, sentence: &str) -> Self {
        Self { problem: format!("{}. {sentence}", self.problem), ..self }
    }

    /// Whether the bot's own error may explain the problem better than any guess.
    pub fn shows_stack_trace(&self) -> bool {
        self.log.as_deref().is_some_and(clues::shows_stack_trace)
    }

    fn detail(&self) -> String {
        match &self.hint {
            Some(hint) => format!("{}. {hint}", self.problem),
            None => self.problem.clone(),
        }
    }
}

/// What it means for a bot when a step does not pass.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    /// The bot cannot play.
    Fatal,
    /// The bot plays all the same. The check fails, but a contest only warns.
    NonFatal,
    /// The check only warns.
    Warning,
}

impl Severity {
    /// The severity of a mistake that is fatal only if it keeps the bot from playing.
    pub fn fatal_unless(plays: bool) -> Self {
        if plays { Self::NonFatal } else { Self::Fatal }
    }
}

/// One step of a check.
#[derive(Debug, Serialize)]
pub struct CheckStep {
    pub name: &'static str,
    /// Whether the step passed, or only warns.
    pub ok: bool,
    /// The problem and the hint.
    pub detail: Option<String>,
    #[serde(flatten)]
    pub finding: Option<Finding>,
    #[serde(skip)]
    severity: Severity,
}

impl CheckStep {
    /// Replaces the hint of a step that did not pass.
    pub fn set_hint(&mut self, hint: impl Into<String>) {
        if let Some(finding) = &mut self.finding {
            finding.hint = Some(hint.into());
            self.detail = Some(finding.detail());
        }
    }
}

impl fmt::Display for CheckStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, ok, finding, .. } = self;
        let Some(finding) = finding else { return write!(f, "passed   {name}") };
        write!(f, "{}  {name}", if *ok { "warning" } else { "FAILED " })?;
        write_lines(f, "what", &finding.problem, usize::MAX)?;
        for (label, part) in [("sent", &finding.sent), ("got", &finding.got), ("log", &finding.log)]
        {
            // A request can be very long, and the JSON form has all of it.
            write_lines(f, label, part.as_deref().unwrap_or_default(), 400)?;
        }
        write_lines(f, "cure", finding.hint.as_deref().unwrap_or_default(), usize::MAX)
    }
}

/// Writes labelled lines. It keeps both ends of a long text, as an error may be named at either.
fn write_lines(
    f: &mut fmt::Formatter<'_>,
    label: &str,
    text: &str,
    most_chars: usize,
) -> fmt::Result {
    const LINES_AT_EACH_END: usize = 30;
    let count = text.lines().count();
    let left_out = LINES_AT_EACH_END..count.saturating_sub(LINES_AT_EACH_END);
    for (index, line) in text.lines().enumerate() {
        if !left_out.contains(&index) {
            write!(f, "\n    {label:<4}  {}", shorten(&printable(line), most_chars))?;
        } else if index == left_out.start {
            write!(f, "\n    {label:<4}  [{} left out]", counted(left_out.len(), "line"))?;
        }
    }
    Ok(())
}

/// The steps of a check, in order. A step of which nothing could be seen is left out.
#[derive(Debug, Default)]
pub struct CheckReport(pub Vec<CheckStep>);

impl CheckReport {
    /// Adds a step, which has passed if there is no finding. Says whether it has passed.
    pub fn add(
        &mut self,
        name: &'static str,
        severity: Severity,
        finding: Option<Finding>,
    ) -> bool {
        let has_passed = finding.is_none();
        let ok = has_passed || severity == Severity::Warning;
        let detail = finding.as_ref().map(Finding::detail);
        self.0.push(CheckStep { name, ok, detail, finding, severity });
        has_passed
    }

    /// Makes warnings of the non-fatal failures, for which no contest refuses a bot.
    pub fn excuse_non_fatal_failures(&mut self) {
        for check in &mut self.0 {
            check.ok |= check.severity == Severity::NonFatal;
        }
    }

    pub fn is_ok(&self) -> bool {
        self.0.iter().all(|check| check.ok)
    }

    /// Whether no step has shown that the bot cannot play.
    pub fn can_play(&self) -> bool {
        self.0.iter().all(|check| check.ok || check.severity != Severity::Fatal)
    }

    /// The first step that has failed.
    pub fn first_failure_mut(&mut self) -> Option<&mut CheckStep> {
        self.0.iter_mut().find(|check| !check.ok)
    }

    /// Why the bot was removed in the first step that has failed, with its output.
    pub fn first_fault(&self) -> Option<&Fault> {
        let failure = self.0.iter().find(|check| !check.ok)?;
        failure.finding.as_ref()?.fault.as_ref()
    }
}

#[cfg(test)]
mod tests {
    use botyard_core::Status;

    use super::*;

    #[test]
    fn a_long_log_keeps_both_its_ends() {
        let log = String::from_iter((1..=100).map(|number| format!("line {number}\n")));
        let finding = Finding { log: Some(log), ..Finding::new("it crashed") };
        let mut report = CheckReport::default();
        report.add("starts", Severity::Fatal, Some(finding));
        let shown = report.0[0].to_string();
        assert!(shown.starts_with("FAILED   starts\n    what  it crashed\n    log   line 1\n"));
        assert!(shown.contains("line 30\n    log   [40 lines left out]\n    log   line 71\n"));
        assert!(shown.ends_with("line 100"));
    }

    #[test]
    fn the_first_failure_gives_its_fault_and_takes_a_hint() {
        let fault = Fault::new(Status::Crashed, "it crashed").with_output("KeyError".to_owned());
        let finding = Finding { fault: Some(fault.clone()), ..Finding::new("it crashed") };
        let mut report = CheckReport::default();
        report.add("registers once", Severity::Warning, Some(Finding::new("it did not")));
        report.add("answers", Severity::Fatal, Some(finding));
        assert_eq!(report.first_fault(), Some(&fault));
        report.first_failure_mut().unwrap().set_hint("Mend it.");
        assert_eq!(report.0[1].detail.as_deref(), Some("it crashed. Mend it."));
    }
}
