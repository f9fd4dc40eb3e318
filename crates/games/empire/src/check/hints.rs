//! The mistakes that `empire` bots make, each with the evidence that points to it.

use botyard_core::Symptom;
use botyard_referee::check::{CheckMatch, Finding, TranscriptEntry, shows_missing_field};
use serde_json::{Map, Value};

pub const NEVER_PASSED: &str = "It never passed, so the referee ended its turn. Answer \
    {\"type\":\"pass\"} when it is done, and do not repeat a command that was refused.";
pub const SLOW_TURN: &str =
    "Its turn is too slow. All the answers of one turn together must come within `round_length`.";
pub const OUT_OF_PHASE: &str = "The command is out of phase. \
    Give all moves first, then upgrades, then towns, then units.";
pub const ILLEGAL: &str = "A refused command changes nothing, and `last_command_status` says why.";

const NOT_A_NAME: &str = r#"Answer the request that has `yourid` with {"name":"…"}."#;
const NOT_A_COMMAND: &str = r#"Answer each request with one command, such as {"type":"pass"}."#;
const WRONG_PATH: &str = "Its server does not know the path. \
    Every request is a POST to the bot's URL, whose path is / unless you name another.";
const WRONG_METHOD: &str = "Its server does not take POST at this path. Every request is a POST.";
const STRICT_PARSER: &str = "The body is the JSON string \"gameover\", and a strict JSON parser \
    accepts only objects and lists. Let it accept strings too, as in \
    express.json({ strict: false }).";

/// The fields that not every request has, each with the hint for a bot that expects it.
const RARE_FIELDS: [(&str, &str); 4] = [
    (
        "round_number",
        "The first request has `yourid`, and no `round_number`. Answer it with a name.",
    ),
    ("yourid", "`yourid` comes only in round 0. Keep it from then."),
    ("map", "`map` comes only in round 1. Keep the map from then."),
    ("last_command_status", "A turn's first request has no `last_command_status`."),
];

/// Adds the hint that fits a request that the bot missed, if any does.
pub fn add_hint(miss: &TranscriptEntry, finding: Finding) -> Finding {
    if let Some(hint) = missing_field_hint(miss, &finding) {
        return finding.with_hint(hint);
    }
    if finding.hint.is_some() {
        return finding;
    }
    let is_greeting = miss.step == Some(0);
    let hint = match &miss.symptom {
        Some(Symptom::Malformed) if is_greeting => Some(NOT_A_NAME),
        Some(Symptom::Malformed) => Some(NOT_A_COMMAND),
        Some(Symptom::HttpStatus(404)) if is_greeting => Some(WRONG_PATH),
        Some(Symptom::HttpStatus(405 | 501)) if is_greeting => Some(WRONG_METHOD),
        _ => None,
    };
    finding.with_any_hint(hint)
}

/// The hint for a bot whose own error names a field that this request really lacks.
fn missing_field_hint(miss: &TranscriptEntry, finding: &Finding) -> Option<&'static str> {
    let request: Map<String, Value> = serde_json::from_str(miss.request.as_ref()?).ok()?;
    let is_missed = |field: &str| {
        let mut outputs = [&finding.log, &finding.got].into_iter().flatten();
        !request.contains_key(field) && outputs.any(|output| shows_missing_field(output, field))
    };
    RARE_FIELDS.into_iter().find(|(field, _)| is_missed(field)).map(|(_, hint)| hint)
}

/// What was seen of a bot that answered `"gameover"` with an error status.
pub fn refused_gameover(played: &CheckMatch, status: u16) -> Finding {
    let answered = format!(r#"it answered "gameover" with status {status}"#);
    if !matches!(status, 400 | 422) {
        return played.final_message_finding(answered);
    }
    let finding =
        played.final_message_finding(format!("{answered}, so its end-of-game code did not run"));
    finding.with_hint(STRICT_PARSER)
}
