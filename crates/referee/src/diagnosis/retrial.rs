//! Second trials, which tell apart mistakes that look the same in one.

use std::time::Duration;

use botyard_core::Symptom;
use botyard_core::settings::DurationSetting;

use crate::{CheckMatch, CheckRunner, Finding, Game, Level, SettingsOf, TranscriptEntry};

pub(super) const SLOW_ANSWER: &str = "It is too slow. Each answer must come within `timeout`.";
pub(super) const SLOW_START: &str = "It is too slow to start. Its first answer must come within \
    `startup`, which you can raise with --set startup=30s.";
const WAITS_FOR_CLOSE: &str = "It answers only after the referee has closed the connection. \
    Do not read to the end of the stream: answer as soon as the request is whole.";
const ONE_REQUEST_A_CONNECTION: &str = "It leaves the connection open after a reply, but does not \
    answer the next request on it. End every reply: in Node, call response.end(body), and not only \
    response.write(body). A server that takes only one request on a connection must then close it.";

/// The time limit that a bot has missed.
#[derive(Clone, Copy)]
pub enum Deadline {
    Startup,
    Reply(DurationSetting),
}

/// A time limit for a retrial of a bot that was late.
pub fn with_patience(DurationSetting(limit): DurationSetting) -> DurationSetting {
    DurationSetting((limit + CheckMatch::PATIENCE).min(Duration::from_hours(24)))
}

/// A game's own finding for a request that a bot has missed.
pub type Diagnose = fn(&CheckMatch, &TranscriptEntry) -> Finding;

/// How to play a trial again, up to a request that was not answered in time.
pub struct Retrial<G: Game> {
    /// The trial's settings, with time limits that are [`with_patience`].
    pub settings: SettingsOf<G>,
    pub opponent: Option<Level>,
    pub deadline: Deadline,
}

/// The finding for a miss, if there is one. A bot that was silent on its game's own protocol plays
/// the retrial that `plan` gives. A `stdio` bot needs none, because its late answers still arrive.
pub async fn explain_miss<G: Game>(
    runner: &impl CheckRunner<G>,
    trial: &CheckMatch,
    miss: Option<&TranscriptEntry>,
    plan: impl FnOnce(&TranscriptEntry) -> Retrial<G>,
    diagnose: Diagnose,
) -> anyhow::Result<Option<Finding>> {
    let Some(miss) = miss else { return Ok(None) };
    if !miss.is_silence() || trial.is_on_stdio() {
        return Ok(Some(diagnose(trial, miss)));
    }
    let Retrial { settings, opponent, deadline } = plan(miss);
    let retrial = runner.trial(settings, opponent).await?;
    Ok(Some(explain_silence(trial, miss, deadline, &retrial, diagnose)))
}

/// Explains why nothing came for `entry`, from a `retrial` whose limits were [`with_patience`].
/// `diagnose` is the game's own, for a retrial that went wrong in another way.
fn explain_silence(
    trial: &CheckMatch,
    entry: &TranscriptEntry,
    deadline: Deadline,
    retrial: &CheckMatch,
    diagnose: Diagnose,
) -> Finding {
    let finding = trial.finding(entry);
    let same_step = || retrial.requests().filter(|again| again.step == entry.step);
    let Some(slowest) = same_step().max_by_key(|again| again.reply_micros) else { return finding };
    let took = DurationSetting::millis(u64::from(slowest.reply_micros.unwrap_or(0)) / 1000);
    if slowest.is_silence() {
        let once_closed = Some(Symptom::AnsweredOnceClosed);
        if entry.symptom == once_closed && slowest.symptom == once_closed {
            return finding.with_cure(WAITS_FOR_CLOSE);
        }
        if slowest.symptom == Some(Symptom::AnsweredOnNewConnection) {
            let cure = is_silent_only_after_answers(trial).then_some(ONE_REQUEST_A_CONNECTION);
            let observation = "In a second try, it answered only when the request was sent again \
                on a new connection";
            return finding.with_observation(observation).with_any_cure(cure);
        }
        let extra = DurationSetting(CheckMatch::PATIENCE);
        return finding.with_observation(&format!("It never answered, even with {extra} more"));
    }
    if let Some(miss) = same_step().find(|again| again.is_miss()) {
        return diagnose(retrial, miss)
            .with_observation("That was in a second try, with more time");
    }
    let cure = match deadline {
        Deadline::Startup => Some(SLOW_START),
        Deadline::Reply(limit) => (took > limit).then_some(SLOW_ANSWER),
    };
    let observation = format!("In a second try, with more time, it answered after {took}");
    finding.with_observation(&observation).with_any_cure(cure)
}

/// Whether the bot was silent more than once, and each time right after an answer. Only an answer
/// leaves a connection open for the next request.
fn is_silent_only_after_answers(trial: &CheckMatch) -> bool {
    let with_next = trial.requests().zip(trial.requests().skip(1));
    let before_silences = Vec::from_iter(with_next.filter(|(_, next)| next.is_silence()));
    before_silences.len() > 1 && before_silences.iter().all(|(before, _)| !before.is_miss())
}
