//! The mistakes that only a bot that is an HTTP server can make.

use botyard_core::{ExitStatus, Symptom};
use botyard_referee::check::{CheckMatch, Finding, TranscriptEntry};

const NOT_LISTENING: &str = "It was still running, but nothing listened at its port. Listen on \
    localhost at BOTYARD_PORT. If it only needs longer to start, add --set startup=30s.";
const NOTHING_AT_URL: &str =
    "Nothing listens at this URL. Start the bot first, and give the port that it listens on.";
const ENDED_EARLY: &str = "It ended (status 0) before the match was over. \
    Keep serving HTTP requests on BOTYARD_PORT in a loop.";
const UNFINISHED: &str = "End every reply. In Node, call response.end(body), because \
    response.write(body) leaves the reply open. If the bot writes the HTTP headers itself, it must \
    send a Content-Length with the length of the body in bytes.";
const NOT_HTTP: &str = "Reply with an HTTP response that has status 200, and the JSON as its body.";

/// Adds the hint that fits what was seen of the connection, if any does.
pub fn diagnose(played: &CheckMatch, entry: &TranscriptEntry, finding: Finding) -> Finding {
    let is_first = played.is_first_request(entry);
    let exit_status = played.exit_at(entry);
    let hint = match &entry.symptom {
        Some(symptom) if symptom.may_be_an_exit() && finding.shows_stack_trace() => None,
        _ if exit_status == Some(&ExitStatus::Exited(0)) => Some(ENDED_EARLY),
        _ if exit_status.is_some() => None,
        Some(Symptom::NotListening) if is_first && played.has_process() => Some(NOT_LISTENING),
        Some(Symptom::NotListening) if is_first => Some(NOTHING_AT_URL),
        Some(Symptom::Unfinished(_)) => {
            // A match's own words for this guess at the cause.
            let problem = format!("{}: its reply began, but did not end in time", entry.title);
            return Finding { problem, ..finding }.with_hint(UNFINISHED);
        }
        Some(Symptom::BadFraming) => Some(NOT_HTTP),
        _ => None,
    };
    finding.with_any_hint(hint)
}
