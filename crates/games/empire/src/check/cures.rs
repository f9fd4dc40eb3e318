//! The mistakes that `empire` bots make, each with the evidence that points to it.

use botyard_core::{ExitStatus, Symptom};
use botyard_referee::diagnosis::{self, shows_missing_field};
use botyard_referee::{CheckMatch, Finding, TranscriptEntry};
use serde_json::{Map, Value};

pub const NEVER_PASSED: &str = r#"It never passed, so the referee ended its turn. Answer {"type":"pass"} when it is done, and do not repeat a command that was refused."#;
pub const SLOW_TURN: &str =
    "Its turn is too slow. All the answers of one turn together must come within `round_length`.";
pub const OUT_OF_PHASE: &str = "The command is out of phase. \
    Give all moves first, then upgrades, then towns, then units.";
pub const ILLEGAL: &str = "A refused command changes nothing, and `last_command_status` says why.";

const NOT_A_NAME: &str = r#"Answer the request that has `yourid` with {"name":"…"}."#;
const NOT_A_COMMAND: &str = r#"Answer each request with one command, such as {"type":"pass"}."#;
const NOT_LISTENING: &str = "It was still running, but nothing listened at its port. Listen on \
    localhost at BOTYARD_PORT. If it only needs longer to start, add --set startup=30s.";
const NOTHING_AT_URL: &str =
    "Nothing listens at this URL. Start the bot first, and give the port that it listens on.";
const ENDED_EARLY: &str = "It ended (status 0) before the match was over. \
    Keep serving HTTP requests on BOTYARD_PORT in a loop.";
const WRONG_PATH: &str = "Its server does not know the path. \
    Every request is a POST to the bot's URL, whose path is / unless you name another.";
const WRONG_METHOD: &str = "Its server does not take POST at this path. Every request is a POST.";
const UNFINISHED: &str = "End every reply. In Node, call response.end(body), because \
    response.write(body) leaves the reply open. If the bot writes the HTTP headers itself, it must \
    send a Content-Length with the length of the body in bytes.";
const NOT_HTTP: &str = "Reply with an HTTP response that has status 200, and the JSON as its body.";
const STRICT_PARSER: &str = r#"The body is the JSON string "gameover", and a strict JSON parser accepts only objects and lists. Let it accept strings too, as in express.json({ strict: false })."#;

/// The fields that not every request has, each with the cure for a bot that expects it.
const RARE_FIELDS: [(&str, &str); 4] = [
    (
        "round_number",
        "The first request has `yourid`, and no `round_number`. Answer it with a name.",
    ),
    ("yourid", "`yourid` comes only in round 0. Keep it from then."),
    ("map", "`map` comes only in round 1. Keep the map from then."),
    ("last_command_status", "A turn's first request has no `last_command_status`."),
];

/// What was seen of a request that the bot missed, with the cure that fits it, if any.
pub fn diagnose(trial: &CheckMatch, miss: &TranscriptEntry) -> Finding {
    let finding = diagnosis::diagnose(trial, miss);
    if let Some(cure) = missing_field_cure(miss, &finding) {
        return finding.with_cure(cure);
    }
    if finding.cure.is_some() {
        return finding;
    }
    let is_greeting = miss.step == Some(0);
    let exit_status = trial.exit_at(miss);
    let cure = match &miss.symptom {
        Some(Symptom::Malformed) if is_greeting => Some(NOT_A_NAME),
        Some(Symptom::Malformed) => Some(NOT_A_COMMAND),
        _ if trial.is_on_stdio() => None,
        Some(symptom) if symptom.may_be_an_exit() && finding.shows_stack_trace() => None,
        _ if exit_status == Some(&ExitStatus::Exited(0)) => Some(ENDED_EARLY),
        _ if exit_status.is_some() => None,
        Some(Symptom::NotListening) if is_greeting && trial.has_process() => Some(NOT_LISTENING),
        Some(Symptom::NotListening) if is_greeting => Some(NOTHING_AT_URL),
        Some(Symptom::HttpStatus(404)) if is_greeting => Some(WRONG_PATH),
        Some(Symptom::HttpStatus(405 | 501)) if is_greeting => Some(WRONG_METHOD),
        Some(Symptom::Unfinished(_)) => {
            // A match's own words for this guess at the cause.
            let problem = format!("{}: its reply began, but did not end in time", miss.title);
            return Finding { problem, ..finding }.with_cure(UNFINISHED);
        }
        Some(Symptom::BadFraming) => Some(NOT_HTTP),
        _ => None,
    };
    finding.with_any_cure(cure)
}

/// The cure for a bot whose own error names a field that this request really lacks.
fn missing_field_cure(miss: &TranscriptEntry, finding: &Finding) -> Option<&'static str> {
    let request: Map<String, Value> = serde_json::from_str(miss.request.as_ref()?).ok()?;
    let is_missed = |field: &str| {
        let mut outputs = [&finding.log, &finding.got].into_iter().flatten();
        !request.contains_key(field) && outputs.any(|output| shows_missing_field(output, field))
    };
    RARE_FIELDS.into_iter().find(|(field, _)| is_missed(field)).map(|(_, cure)| cure)
}

/// What was seen of a bot that answered `"gameover"` with an error status.
pub fn refused_gameover(trial: &CheckMatch, status: u16) -> Finding {
    let answered = format!(r#"it answered "gameover" with status {status}"#);
    if !matches!(status, 400 | 422) {
        return trial.final_message_finding(answered);
    }
    let finding =
        trial.final_message_finding(format!("{answered}, so its end-of-game code did not run"));
    finding.with_cure(STRICT_PARSER)
}
