//! The mistakes that only a bot on stdin and stdout can make.

use botyard_core::settings::DurationSetting;
use botyard_core::{ExitStatus, Symptom};
use botyard_referee::check::{
    CheckMatch, CheckReport, Finding, Severity, TranscriptEntry, is_json_message, is_printed_value,
    starts_with_json_message,
};

pub const SLOW_ANSWER: &str = "It is too slow. Each answer must come within `timeout`.";
pub const SLOW_START: &str = "It is too slow to start. Its first answer must come within \
    `startup`, which you can raise with --set startup=30s.";
const DEBUG_PRINT: &str = "This is a debug print: the bot wrote more lines than it got requests. \
    Stdout is only for answers, so print everything else to stderr.";
const SURPLUS_ANSWERS: &str = "It wrote more lines of JSON than it got requests. Each extra line \
    is taken as the answer to a later request, so its answers fall behind. Write exactly one line \
    to stdout for each request, and print everything else to stderr.";
const MISSING_NEWLINE: &str =
    "Its answer does not end with a newline. Write a newline after each answer.";
const SEVERAL_LINES: &str =
    "Its answer is spread over several lines. Write each answer on one line, without indentation.";
const HELD_BACK: &str = "Its answer came only after its stdin was closed. So its output is not \
    flushed, or it reads all of stdin before it answers. Read one line at a time, and flush stdout \
    after each answer, as with print(…, flush=True).";
const NO_ANSWER: &str = "It read its requests, but wrote fewer answers. \
    Answer every request with one line on stdout.";
const ENDED_EARLY: &str = "It ended with status 0 before the match was over. \
    Read and answer requests in a loop, until stdin is closed.";

/// Adds the hint that fits what the bot did with its pipes, if any does.
pub fn diagnose(played: &CheckMatch, entry: &TranscriptEntry, finding: Finding) -> Finding {
    match entry.symptom {
        Some(Symptom::Late) => explain_silence(played, entry, finding),
        Some(Symptom::Malformed) => finding.with_any_hint(extra_lines_hint(played, entry)),
        Some(Symptom::Closed) if played.exit_at(entry) == Some(&ExitStatus::Exited(0)) => {
            let ran_out = played.evidence().stdio.has_read_input && !finding.shows_stack_trace();
            finding.with_any_hint(ran_out.then_some(ENDED_EARLY))
        }
        _ => finding,
    }
}

/// Adds the step that a `stdio` bot writes no more answers than it gets requests. Says whether the
/// bot's answers can be judged further, which they cannot if they belong to other requests.
pub fn check_answer_count(played: &CheckMatch, report: &mut CheckReport) -> bool {
    // The finding for a line that was refused already accounts for the lines after it.
    let has_refused_line = played.requests().any(|entry| entry.symptom == Some(Symptom::Malformed));
    let can_be_counted = played.is_on_stdio()
        && played.has_answered()
        && !played.was_removed()
        && !played.evidence().stdio.owes_an_answer;
    if has_refused_line || !can_be_counted {
        return true;
    }
    let finding = played.surplus_answer().map(|line| {
        let problem = "every request had its answer, and then it wrote another";
        Finding { got: Some(line.to_owned()), ..Finding::new(problem) }.with_hint(SURPLUS_ANSWERS)
    });
    report.add("writes one answer for each request", Severity::Fatal, finding)
}

/// The hint for a line that is not an answer, if the lines after it explain it.
fn extra_lines_hint(played: &CheckMatch, entry: &TranscriptEntry) -> Option<&'static str> {
    let extra_lines = &played.evidence().stdio.extra_lines;
    // After a late answer, the lines that follow may only be more late answers.
    if extra_lines.is_empty() || played.requests().any(TranscriptEntry::is_silence) {
        return None;
    }
    let from_entry_on = played.requests().skip_while(|other| !std::ptr::eq(*other, entry));
    let mut lines = Vec::from_iter(from_entry_on.filter_map(|later| later.reply.as_deref()));
    lines.extend(extra_lines.iter().map(String::as_str));
    if extra_lines.iter().any(|line| is_json_message(line)) {
        // A line of JSON may be meant as an answer.
        return Some(if is_json_message(lines[0]) { SURPLUS_ANSWERS } else { DEBUG_PRINT });
    }
    let is_spread = !is_json_message(lines[0]) && starts_with_json_message(&lines.join("\n"));
    is_spread.then_some(SEVERAL_LINES)
}

fn explain_silence(played: &CheckMatch, entry: &TranscriptEntry, finding: Finding) -> Finding {
    let stdio = &played.evidence().stdio;
    let mut later = played.requests().skip_while(|other| !std::ptr::eq(*other, entry));
    // Answers come in order, so a later answer shows that this one came too.
    let has_caught_up = later.any(|later| !later.is_miss());
    if has_caught_up || stdio.extra_lines.iter().any(|line| is_json_message(line)) {
        let hint = if played.is_first_request(entry) { SLOW_START } else { SLOW_ANSWER };
        return finding.with_observation("Its answer came later").with_hint(hint);
    }
    if !stdio.extra_lines.is_empty() {
        let got = Some(stdio.extra_lines.join("\n"));
        return Finding { got, ..finding }.with_observation("It wrote this later");
    }
    if played.early_exit().is_some() {
        return finding;
    }
    let output = stdio.last_output.trim();
    if !output.is_empty() {
        let is_answer = |text: &str| starts_with_json_message(text) || is_printed_value(text);
        let hint = if stdio.has_unfinished_line {
            is_answer(output).then_some(MISSING_NEWLINE)
        } else {
            output.lines().any(is_answer).then_some(HELD_BACK)
        };
        return Finding { got: Some(output.to_owned()), ..finding }.with_any_hint(hint);
    }
    let has_read_to_the_end =
        stdio.has_read_input && played.evidence().exit_status == Some(ExitStatus::Exited(0));
    let hint = (has_read_to_the_end && !finding.shows_stack_trace()).then_some(NO_ANSWER);
    let waited = format!(
        "It never answered, although the check waited {} more",
        DurationSetting(CheckMatch::PATIENCE)
    );
    finding.with_observation(&waited).with_any_hint(hint)
}
