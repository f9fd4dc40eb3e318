//! The mistakes that bots make in every game, each with the evidence that points to it.
//!
//! A cure is given only when what was seen points to it. Where one trial cannot tell two mistakes
//! apart, the check plays another trial that can.

mod clues;
mod protocol;
mod retrial;
mod stdio;

use botyard_core::Symptom;

pub(crate) use clues::shows_stack_trace;
pub use clues::{is_json_message, shows_cut_off_json, shows_missing_field};
pub use protocol::{ProtocolClue, protocol_clue};
pub use retrial::{Deadline, Diagnose, Retrial, explain_miss, with_patience};
pub use stdio::check_answer_count;

use crate::{CheckMatch, Finding, TranscriptEntry};

/// What was seen of a request that went wrong, with a cure if the mistake is not the game's own.
pub fn diagnose(trial: &CheckMatch, entry: &TranscriptEntry) -> Finding {
    let mut finding = trial.finding(entry);
    if trial.is_on_stdio() {
        finding = stdio::diagnose(trial, entry, finding);
    }
    let is_printed_value = entry.symptom == Some(Symptom::Malformed)
        && entry.reply.as_deref().is_some_and(clues::is_printed_value);
    if finding.cure.is_none() && is_printed_value {
        return finding.with_cure(
            "This is a value as the language prints it, and not JSON. Write the answer with \
             json.dumps in Python, or with JSON.stringify in JavaScript.",
        );
    }
    finding
}

/// What was seen of a `stdio` bot that gave no sign of having started.
pub fn stdio_start_failure(trial: &CheckMatch) -> Option<Finding> {
    if trial.has_started_on_stdio() {
        return None;
    }
    let Some(first) = trial.requests().next() else { return Some(trial.removal_finding()) };
    let finding = Finding { sent: None, ..diagnose(trial, first) };
    if trial.early_exit().is_some() {
        return Some(finding);
    }
    Some(finding.with_observation("It had not read its first request from stdin"))
}
