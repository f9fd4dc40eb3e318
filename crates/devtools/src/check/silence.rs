//! Why a bot was silent, as a second try with more time shows.

use std::time::Duration;

use botyard_core::Symptom;
use botyard_core::settings::DurationSetting;
use botyard_referee::Game;
use botyard_referee::check::{CheckMatch, Finding, TranscriptEntry};

use super::diagnosis::diagnose;
use super::stdio::{SLOW_ANSWER, SLOW_START};

const WAITS_FOR_CLOSE: &str = "It answers only after the referee has closed the connection. \
    Do not read to the end of the stream: answer as soon as the request is whole.";
const ONE_REQUEST_A_CONNECTION: &str = "It leaves the connection open after a reply, but does not \
    answer the next request on it. End every reply: in Node, call response.end(body), and not only \
    response.write(body). A server that takes only one request on a connection must then close it.";

/// The time limit that a bot has missed.
#[derive(Clone, Copy)]
pub enum Deadline {
    Startup,
    Reply(Duration),
}

/// Explains why nothing came for `entry`, from a second try with longer time limits.
pub fn explain_silence(
    game: &Game,
    played: &CheckMatch,
    entry: &TranscriptEntry,
    deadline: Deadline,
    second_try: &CheckMatch,
) -> Finding {
    let finding = played.finding(entry);
    let same_step = || second_try.requests().filter(|again| again.step == entry.step);
    let Some(slowest) = same_step().max_by_key(|again| again.reply_micros) else { return finding };
    let took = DurationSetting::millis(u64::from(slowest.reply_micros.unwrap_or(0)) / 1000);
    if slowest.is_silence() {
        let once_closed = Some(Symptom::AnsweredOnceClosed);
        if entry.symptom == once_closed && slowest.symptom == once_closed {
            return finding.with_hint(WAITS_FOR_CLOSE);
        }
        if slowest.symptom == Some(Symptom::AnsweredOnNewConnection) {
            let hint = is_silent_only_after_answers(played).then_some(ONE_REQUEST_A_CONNECTION);
            let observation = "In a second try, it answered only when the request was sent again \
                on a new connection";
            return finding.with_observation(observation).with_any_hint(hint);
        }
        let extra = DurationSetting(CheckMatch::PATIENCE);
        return finding.with_observation(&format!("It never answered, even with {extra} more"));
    }
    if let Some(miss) = same_step().find(|again| again.is_miss()) {
        return diagnose(game, second_try, miss)
            .with_observation("That was in a second try, with more time");
    }
    let hint = match deadline {
        Deadline::Startup => Some(SLOW_START),
        Deadline::Reply(limit) => (took.0 > limit).then_some(SLOW_ANSWER),
    };
    let observation = format!("In a second try, with more time, it answered after {took}");
    finding.with_observation(&observation).with_any_hint(hint)
}

/// Whether the bot was silent more than once, and each time right after an answer. Only an answer
/// leaves a connection open for the next request.
fn is_silent_only_after_answers(played: &CheckMatch) -> bool {
    let with_next = played.requests().zip(played.requests().skip(1));
    let before_silences = Vec::from_iter(with_next.filter(|(_, next)| next.is_silence()));
    before_silences.len() > 1 && before_silences.iter().all(|(before, _)| !before.is_miss())
}
