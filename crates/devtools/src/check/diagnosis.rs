//! From a request that went wrong to a finding, with the hint that its evidence points to.

use botyard_core::Symptom;
use botyard_referee::check::{CheckMatch, Finding, TranscriptEntry, is_printed_value};
use botyard_referee::{ConnectMode, Game};

use super::{http, stdio};

const PRINTED_VALUE: &str = "This is a value as the language prints it, and not JSON. Write the \
    answer with json.dumps in Python, or with JSON.stringify in JavaScript.";

/// What was seen of a request that went wrong, with the transport's hint or the game's own.
pub fn diagnose(game: &Game, played: &CheckMatch, entry: &TranscriptEntry) -> Finding {
    let mut finding = played.finding(entry);
    if played.is_on_stdio() {
        finding = stdio::diagnose(played, entry, finding);
    } else if let ConnectMode::Http = game.wire.connect {
        finding = http::diagnose(played, entry, finding);
    }
    let is_malformed = entry.symptom == Some(Symptom::Malformed);
    if finding.hint.is_none()
        && is_malformed
        && entry.reply.as_deref().is_some_and(is_printed_value)
    {
        finding = finding.with_hint(PRINTED_VALUE);
    }
    game.dev_tools.check.add_hint(played, entry, finding)
}

/// What was seen of a `stdio` bot that gave no sign of having started.
pub fn stdio_start_failure(game: &Game, played: &CheckMatch) -> Option<Finding> {
    if played.has_started_on_stdio() {
        return None;
    }
    let Some(first) = played.requests().next() else {
        return played.was_removed().then(|| played.removal_finding());
    };
    let finding = Finding { sent: None, ..diagnose(game, played, first) };
    if played.early_exit().is_some() {
        return Some(finding);
    }
    Some(finding.with_observation("It had not read its first request from stdin"))
}
