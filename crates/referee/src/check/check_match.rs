//! What a bot did in one short match of a check. This holds facts, and no hints.

use std::time::Duration;

use botyard_core::replay::SeatNotes;
use botyard_core::settings::DurationSetting;
use botyard_core::text::{printable, without_colours};
use botyard_core::{Evidence, ExitStatus, Fault, PlayerResult, Symptom, draw};
use botyard_link::Lines;

use super::{Finding, TranscriptEntry, is_json_message};

/// One bot's side of a match that was played to check it.
pub struct CheckMatch {
    pub player: PlayerResult,
    pub notes: SeatNotes,
    pub entries: Vec<TranscriptEntry>,
}

impl CheckMatch {
    /// The time to start in a check, as a bot that does not come up should not
    /// keep its author waiting.
    pub const STARTUP: DurationSetting = DurationSetting::seconds(8);
    /// How long a bot has to take its final message, and then again to exit.
    pub const GRACE: Duration = Duration::from_secs(2);
    /// How much longer a check waits, to tell a slow bot from one that never answers.
    pub const PATIENCE: Duration = Duration::from_secs(5);

    pub fn evidence(&self) -> &Evidence {
        &self.notes.evidence
    }

    pub fn is_on_stdio(&self) -> bool {
        self.notes.transport.as_deref() == Some(Lines::TRANSPORT)
    }

    /// Whether Botyard started the bot as a program.
    pub fn has_process(&self) -> bool {
        self.notes.was_killed || self.evidence().exit_status.is_some()
    }

    pub fn was_removed(&self) -> bool {
        self.evidence().removal.is_some()
    }

    /// The requests that the bot was sent during the match.
    pub fn requests(&self) -> impl DoubleEndedIterator<Item = &TranscriptEntry> {
        self.entries.iter().filter(|entry| entry.reply_micros.is_some())
    }

    /// Whether this is the very first request that the bot was sent.
    pub fn is_first_request(&self, entry: &TranscriptEntry) -> bool {
        self.requests().next().is_some_and(|first| std::ptr::eq(first, entry))
    }

    /// Whether any request brought an answer that the referee could understand.
    pub fn has_answered(&self) -> bool {
        self.requests().any(|entry| !entry.is_miss())
    }

    /// Whether there is any sign that the code of a `stdio` bot has begun to run.
    pub fn has_started_on_stdio(&self) -> bool {
        let has_written = self.requests().any(|entry| entry.symptom == Some(Symptom::Malformed));
        self.has_answered()
            || self.evidence().stdio.has_read_input
            || (has_written && self.early_exit().is_none())
    }

    /// A line of JSON that a `stdio` bot wrote when it had already written one for each request.
    pub fn surplus_answer(&self) -> Option<&str> {
        let stdio = &self.evidence().stdio;
        if stdio.owes_an_answer {
            return None;
        }
        stdio.extra_lines.iter().map(String::as_str).find(|line| is_json_message(line))
    }

    /// The unbroken run of misses that ended with the bot's removal, the latest first.
    fn final_misses(&self) -> impl Iterator<Item = &TranscriptEntry> {
        self.requests().rev().take_while(|entry| self.was_removed() && entry.is_miss())
    }

    /// The miss with which the bot's removal began.
    pub fn fatal_miss(&self) -> Option<&TranscriptEntry> {
        self.final_misses().last()
    }

    /// Whether this miss is one of those for which the bot was removed.
    pub fn is_fatal(&self, entry: &TranscriptEntry) -> bool {
        self.final_misses().any(|miss| std::ptr::eq(miss, entry))
    }

    /// How the bot's program ended, if it did so without having been told to.
    pub fn early_exit(&self) -> Option<&ExitStatus> {
        let evidence = self.evidence();
        if let Some(exit_status) = &evidence.removal.as_ref()?.exit_status {
            return Some(exit_status);
        }
        // A program that is slow to exit is removed for its misses before its end is seen.
        let exit_status = evidence.exit_status.as_ref()?;
        let has_missed_final_message = if self.is_on_stdio() {
            !evidence.stdio.has_read_input && *exit_status != ExitStatus::Exited(0)
        } else {
            evidence.final_message_symptom == Some(Symptom::NotListening)
        };
        has_missed_final_message.then_some(exit_status)
    }

    /// How the bot's program ended, if that is why this request was missed.
    pub fn exit_at(&self, entry: &TranscriptEntry) -> Option<&ExitStatus> {
        let may_be_an_exit = entry.symptom.as_ref().is_some_and(Symptom::may_be_an_exit);
        if may_be_an_exit && self.is_fatal(entry) { self.early_exit() } else { None }
    }

    /// What was seen of a request that went wrong.
    pub fn finding(&self, entry: &TranscriptEntry) -> Finding {
        // Several messages can be sent at once, and fail in the same way.
        let mut problems = Vec::from_iter(entry.problem.iter().flat_map(|text| text.lines()));
        problems.dedup();
        let position = self.entries.iter().position(|other| std::ptr::eq(other, entry));
        let position = position.expect("the entry is one of this match's");
        let mut finding = Finding::new(problems.join("\n"));
        finding.sent = entry.request.clone();
        finding.got = what_came(entry);
        finding.log = log_of([entry]);
        let has_given_up = matches!(
            entry.symptom,
            Some(Symptom::HttpStatus(_) | Symptom::Closed | Symptom::Repeated)
        );
        if has_given_up && finding.log.is_none() {
            // A server may print its error only after it has replied.
            finding.log = log_of(self.entries.get(position + 1));
        }
        let Some(removal) = self.evidence().removal.as_ref() else { return finding };
        if !self.is_fatal(entry) {
            return finding;
        }
        if let Some(exit_status) = self.early_exit() {
            // A program may have begun to die right after the request before.
            finding.log = log_of(&self.entries[position.saturating_sub(1)..]);
            finding.problem = match (&removal.exit_status, self.exit_at(entry)) {
                (Some(ExitStatus::NotStarted(_)), _) => return self.removal_finding(),
                (Some(_), Some(_)) => format!("{}: {}", entry.title, removal.cause),
                _ => format!("{}, and its program {exit_status}", finding.problem),
            };
        }
        self.with_fault(finding, removal)
    }

    /// What was seen of a removal that no single request explains.
    pub fn removal_finding(&self) -> Finding {
        let removal = self.evidence().removal.as_ref().expect("the bot was removed");
        let last_request = self.entries.iter().rposition(|entry| entry.reply_micros.is_some());
        let log = log_of(&self.entries[last_request.unwrap_or(0)..]);
        self.with_fault(Finding { log, ..Finding::new(&removal.cause) }, removal)
    }

    /// What was seen after the match, when the bot was sent its final message.
    pub fn final_message_finding(&self, problem: impl Into<String>) -> Finding {
        let sent = self.notes.final_message.clone();
        Finding { sent, log: log_of(self.entries.last()), ..Finding::new(problem) }
    }

    fn with_fault(&self, finding: Finding, removal: &Fault) -> Finding {
        let mut fault = removal.clone();
        fault.exit_status = self.early_exit().cloned();
        if fault.output.is_empty() {
            fault.output = finding.log.clone().unwrap_or_default();
        }
        // A log drops what passes its limits, and the end of the output says most about a crash.
        let last_line = fault.output.lines().last().map(printable);
        let log = match (finding.log, last_line) {
            (Some(log), Some(last_line)) if log.contains(&*last_line) => Some(log),
            (_, Some(_)) => Some(fault.output.clone()),
            (log, None) => log,
        };
        Finding { log, fault: Some(fault), ..finding }
    }
}

/// The bytes that the bot sent in reply, if any.
fn what_came(entry: &TranscriptEntry) -> Option<String> {
    match entry.symptom.as_ref()? {
        Symptom::Unfinished(start) => start.clone(),
        Symptom::Late | Symptom::Closed | Symptom::Repeated | Symptom::HandlerError => None,
        _ => entry.reply.clone(),
    }
}

/// What the bot printed during these entries, without its drawings and colours.
fn log_of<'a>(entries: impl IntoIterator<Item = &'a TranscriptEntry>) -> Option<String> {
    let printed = String::from_iter(entries.into_iter().filter_map(|entry| entry.log.as_deref()));
    let (text, _drawings) = draw::split(&without_colours(&printed));
    (!text.trim().is_empty()).then_some(text)
}
