//! The mistakes that hives make, each with the evidence that points to it.

use botyard_core::{ExitStatus, Status, Symptom};
use botyard_referee::check::{
    CheckMatch, Finding, TranscriptEntry, shows_cut_off_json, shows_missing_field,
};
use serde::de::IgnoredAny;

use crate::wire::HiveRequest;

const REGISTRATION: &str = r#"{"action":"register","type":"hive","ip":"127.0.0.1","port":N}"#;
const MISCOUNT: &str = "Send as many moves as `count` says, one for each ant. \
    The number changes as ants hatch and die.";
const ANSWERS_IN_PARTS: &str = "It wrote a list before it had a move for every ant, and then more \
    lists. Collect the moves of all ants in one list, and print it once, after the loop over the \
    ants.";
const NOT_MOVES: &str =
    r#"The answer is a JSON list with one move for each ant, such as ["N","SE","H"]."#;
const NO_ACCEPT_LOOP: &str = "The hive ended (status 0) after registering. It needs a loop that \
    accepts connections, and answers each of them, until it gets `quit`.";
const ONE_CONNECTION: &str = "It accepted only one connection. \
    Each round comes on a new connection, so accept connections in a loop.";
const ENDED_EARLY: &str = "The hive ended (status 0) before the match was over. \
    Keep accepting connections until it gets `quit`.";
const NOT_LISTENING: &str = "The hive was still running, but nothing listened at the address that \
    it registered. Register the port that it listens on, such as BOTYARD_PORT.";
const UNFINISHED: &str = "Its answer began but did not end. Send the whole list. \
    In the framed dialect, `content-length` must be the length of the body in bytes.";
const BAD_FRAME: &str = "A frame is two bytes for the length of its header (big-endian), a JSON \
    header with `content-length`, and a body of that many bytes.";
const LITTLE_ENDIAN: &str = "The two bytes for the length of the header are in the wrong order. \
    Send the high byte first (big-endian), as with struct.pack(\">H\", length) in Python. \
    The `byteorder` in the header does not change that.";

/// What was seen of a hive on the game's own protocol that did not register.
pub fn registration_failure(played: &CheckMatch) -> Option<Finding> {
    if played.notes.transport.is_some() {
        return None;
    }
    let finding = played.removal_finding();
    if let Some(rejection) = &played.evidence().rejection {
        let finding = Finding { got: Some(rejection.message.clone()), ..finding };
        return Some(finding.with_any_hint(rejection_hint(&rejection.message)));
    }
    let what_it_did = match (played.early_exit(), played.player.status) {
        (Some(ExitStatus::Exited(0)), _) => "It ended (status 0) without registering.",
        (None, Status::Timeout) => "It was still running, but no registration came.",
        _ => return Some(finding),
    };
    let hint = format!("{what_it_did} Send {REGISTRATION} to the address in BOTYARD_DISCOVERY.");
    Some(finding.with_hint(hint))
}

/// The hint for a registration that was refused.
fn rejection_hint(message: &str) -> Option<String> {
    if let Some(hint) = frame_hint(message) {
        return Some(hint.to_owned());
    }
    // After other text, such as the head of an HTTP request, the JSON itself may be right.
    let has_text_before_json = message.find('{').is_some_and(|start| start > 0);
    (!has_text_before_json).then(|| format!("A registration looks like {REGISTRATION}."))
}

/// The hint for a message that could not be read, if it starts with a length in binary.
fn frame_hint(message: &str) -> Option<&'static str> {
    if is_little_endian_frame(message) {
        return Some(LITTLE_ENDIAN);
    }
    message.chars().take(2).any(|character| character < '\t').then_some(BAD_FRAME)
}

/// Whether the message starts with the length of the JSON object after it, low byte first.
fn is_little_endian_frame(message: &str) -> bool {
    message.char_indices().take(3).skip(1).any(|(start, _)| {
        let (prefix, rest) = message.split_at(start);
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        let has_header = rest.starts_with('{') && values.next().is_some_and(|value| value.is_ok());
        let length = (values.byte_offset() as u16).to_le_bytes();
        // The message was trimmed and read as text, so the length is treated likewise.
        has_header && prefix == String::from_utf8_lossy(length.trim_ascii_start())
    })
}

/// Adds the hint that fits a round that the hive missed, if any does.
pub fn add_hint(played: &CheckMatch, miss: &TranscriptEntry, finding: Finding) -> Finding {
    if answers_in_parts(played, miss) {
        return finding.with_hint(ANSWERS_IN_PARTS);
    }
    if finding.hint.is_some() {
        return finding;
    }
    let hint = match &miss.symptom {
        Some(Symptom::Malformed) if is_miscount(miss) => Some(MISCOUNT),
        Some(Symptom::Malformed) if !played.is_on_stdio() => {
            miss.reply.as_deref().and_then(frame_hint).or(Some(NOT_MOVES))
        }
        Some(Symptom::Malformed) => Some(NOT_MOVES),
        _ if played.is_on_stdio() => None,
        Some(Symptom::BadFraming) => Some(BAD_FRAME),
        Some(Symptom::Unfinished(_)) => Some(UNFINISHED),
        _ if finding.shows_stack_trace() => None,
        _ => connection_hint(played, miss),
    };
    finding.with_any_hint(hint)
}

/// The hint for a hive whose connection was refused or closed.
fn connection_hint(played: &CheckMatch, miss: &TranscriptEntry) -> Option<&'static str> {
    let answers = played.requests().filter(|entry| !entry.is_miss()).count();
    let is_not_listening = miss.symptom == Some(Symptom::NotListening) && played.is_fatal(miss);
    match (played.exit_at(miss), answers) {
        (Some(ExitStatus::Exited(0)), 0) => Some(NO_ACCEPT_LOOP),
        (Some(ExitStatus::Exited(0)), 1) => Some(ONE_CONNECTION),
        (Some(ExitStatus::Exited(0)), _) => Some(ENDED_EARLY),
        (None, 0) if is_not_listening => Some(NOT_LISTENING),
        (None, 1) if is_not_listening => Some(ONE_CONNECTION),
        _ => None,
    }
}

/// How many ants a request has, if it is that of a round.
fn ant_count(entry: &TranscriptEntry) -> Option<usize> {
    match serde_json::from_str(entry.request.as_ref()?).ok()? {
        HiveRequest::Round { count, .. } => Some(count),
        HiveRequest::Quit { .. } => None,
    }
}

fn is_miscount(miss: &TranscriptEntry) -> bool {
    let (Some(ants), Some(reply)) = (ant_count(miss), &miss.reply) else { return false };
    serde_json::from_str::<Vec<IgnoredAny>>(reply).is_ok_and(|moves| moves.len() != ants)
}

/// Whether the hive's very first line has the moves of only some ants, and more lists follow it.
/// A later line could be a whole answer to an earlier round, in which there were fewer ants.
fn answers_in_parts(played: &CheckMatch, miss: &TranscriptEntry) -> bool {
    let count_moves = |line: &str| Some(serde_json::from_str::<Vec<String>>(line).ok()?.len());
    let Some(ants) = ant_count(miss) else { return false };
    let moves = miss.reply.as_deref().and_then(count_moves);
    miss.step == Some(1)
        && moves.is_some_and(|moves| (1..ants).contains(&moves))
        && played.surplus_answer().and_then(count_moves).is_some()
}

/// The length in bytes of the longest request that the hive answered.
pub fn longest_answered_request(played: &CheckMatch) -> usize {
    let answered = played.requests().filter(|entry| !entry.is_miss());
    answered.map(request_bytes).max().unwrap_or(0)
}

fn request_bytes(entry: &TranscriptEntry) -> usize {
    entry.wire.as_ref().map_or(0, String::len)
}

/// The hint for a hive whose JSON parser fails on a request that is longer than all before it.
pub fn short_read(
    played: &CheckMatch,
    miss: &TranscriptEntry,
    longest_answered: usize,
) -> Option<String> {
    const USUAL_BUFFER: usize = 4096;
    let log = played.finding(miss).log?;
    let bytes = request_bytes(miss);
    if bytes <= longest_answered || !shows_cut_off_json(&log) {
        return None;
    }
    let mut hint = format!(
        "Its JSON parser fails on a request of {bytes} bytes, but not on shorter ones, so it reads \
         only the start of a request. Read until the message is whole."
    );
    if (longest_answered..bytes).contains(&USUAL_BUFFER) {
        hint += " One read of 4,096 bytes is enough only for up to 15 ants.";
    }
    Some(hint)
}

/// Adds a hint if the hive's output shows that it took `quit` for a round.
pub fn crash_on_quit(finding: Finding) -> Finding {
    let log = finding.log.as_deref().unwrap_or_default();
    if !["count", "ants"].iter().any(|field| shows_missing_field(log, field)) {
        return finding;
    }
    finding.with_hint("Look at `action` first: a `quit` request has no `count` and no `ants`.")
}
