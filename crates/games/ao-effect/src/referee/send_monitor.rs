//! What a participant sends: whether the network takes it, and whether it has stopped playing.

use std::time::Duration;

use botyard_aos::{Content, Throttle};
use botyard_core::{HandlerError, Idleness, Silence};

use crate::rules::{Addressee, Sent, World, is_field_action};

/// The bytes that all participants together may send in a round, so that its replay can be opened.
const MAX_RECORDED_BYTES: usize = 160 << 20;
/// A bot is silent after so many milliseconds, or after half its time in the round if that is less.
const SILENCE: u64 = 30_000;
/// A bot that waits for its turn may send nothing for so many latencies, however short the round.
const MIN_SILENCE_LATENCIES: u64 = 8;
/// The least time between two warnings about dropped messages, in milliseconds.
const WARNING_INTERVAL: u64 = 10_000;

/// Holds one participant to the network's limits, and notes how it takes part in a round.
#[derive(Default)]
pub struct SendMonitor {
    to_others: Throttle,
    /// Messages to itself have their own limit, so that a flood does not cut a bot's own loop.
    to_itself: Throttle,
    sent_bytes: usize,
    may_warn_at: u64,
    /// The action of its latest message to the arena.
    last_action: Option<Timestamped<String>>,
    last_error: Option<Timestamped<HandlerError>>,
    has_acted: bool,
}

/// Something that happened, with its time by the virtual clock.
struct Timestamped<T> {
    at: u64,
    what: T,
}

/// The limit for which the network drops a message.
#[derive(Debug, thiserror::Error)]
pub enum SendLimit {
    #[error("{} messages a second, in bursts of {}", Throttle::PER_SECOND, Throttle::BURST)]
    Rate,
    #[error("{} MiB in this round", .max_bytes >> 20)]
    Size { max_bytes: usize },
}

impl SendMonitor {
    /// Counts a message, unless the network drops it.
    pub fn admit(&mut self, world: &World, sent: &Sent) -> Result<(), SendLimit> {
        let is_to_itself = sent.to == Addressee::Account(sent.sender);
        let throttle = if is_to_itself { &mut self.to_itself } else { &mut self.to_others };
        if !throttle.allows(sent.at) {
            return Err(SendLimit::Rate);
        }
        let max_bytes = MAX_RECORDED_BYTES / world.roster().accounts.len();
        let sent_bytes = self.sent_bytes + sent.size();
        if sent_bytes > max_bytes {
            return Err(SendLimit::Size { max_bytes });
        }
        self.sent_bytes = sent_bytes;
        if !matches!(sent.to, Addressee::Account(_)) {
            let is_action = sent.content.tag("Action").is_some_and(is_field_action);
            self.has_acted |= is_action && world.round().is_playing();
            self.last_action = Some(Timestamped { at: sent.at, what: sent.content.describe() });
        }
        Ok(())
    }

    /// The warning about a dropped message, unless the participant has just had one.
    pub fn warning(&mut self, at: u64, dropped: &Content, limit: SendLimit) -> Option<String> {
        if at < self.may_warn_at {
            return None;
        }
        self.may_warn_at = at + WARNING_INTERVAL;
        Some(format!("{} and more were dropped: a process may send {limit}", dropped.describe()))
    }

    pub fn note_error(&mut self, at: u64, problem: String) {
        let error = HandlerError { problem, is_first: self.last_error.is_none() };
        self.last_error = Some(Timestamped { at, what: error });
    }

    /// Whether the participant has moved or attacked during the round.
    pub fn has_acted(&self) -> bool {
        self.has_acted
    }

    /// The action of its latest message to the arena, if it has sent one since the round started.
    pub fn last_action_in_round(&self, world: &World) -> Option<&str> {
        let action = self.last_action.as_ref()?;
        (action.at >= world.round().started?).then_some(&action.what)
    }

    /// How the participant had stopped playing by the time that its round `ended`, if it had.
    pub fn idleness(&self, world: &World, ended: u64) -> Option<Idleness> {
        let started = world.round().started?;
        let time_in_play = ended - started;
        let last_action = self.last_action.as_ref().filter(|action| action.at >= started);
        let silent_since = last_action.map_or(started, |action| action.at);
        let shortest = MIN_SILENCE_LATENCIES * world.settings().timing().latency;
        let threshold = SILENCE.min(time_in_play / 2).max(shortest);
        if ended.saturating_sub(silent_since) >= threshold {
            let error = self.last_error.as_ref().filter(|error| error.at >= silent_since);
            return Some(Idleness::Silent(Silence {
                since: Duration::from_millis(silent_since - started),
                last_action: last_action.map(|action| action.what.clone()),
                error: error.map(|error| error.what.clone()),
            }));
        }
        // An arena script may have actions of its own, which are neither moves nor attacks.
        if !self.has_acted && time_in_play >= SILENCE && !world.has_script() {
            return Some(Idleness::NeverActed);
        }
        None
    }
}
