//! What a member sends: whether the network takes it, and whether it has stopped playing.

use botyard_aos::{Content, Throttle, WARNING};
use botyard_core::Idleness;

use crate::rules::{Addressee, World, is_field_action};

/// Shared by all who send during a round, so that its replay can be opened.
const RECORDED_BYTES: usize = 160 << 20;
/// Or half of its time in the round, if that is less.
const SILENCE: u64 = 30_000;
const WARNING_INTERVAL: u64 = 10_000;

#[derive(Default)]
pub struct Conduct {
    to_others: Throttle,
    /// Apart, so that a flood does not cut a bot's own loop.
    to_itself: Throttle,
    bytes: usize,
    may_warn_at: u64,
    /// The latest message that it sent to the arena, and when.
    last_call: Option<(u64, String)>,
    has_acted: bool,
    /// The latest, and when.
    last_error: Option<(u64, String)>,
}

impl Conduct {
    /// If the network drops the message, it may give a line that says why.
    pub fn admit(
        &mut self,
        world: &World,
        at: u64,
        to: &Addressee,
        is_own: bool,
        content: &Content,
    ) -> Result<(), Option<String>> {
        let share = RECORDED_BYTES / world.lobby().accounts.len();
        let bytes = self.bytes + content.size();
        let limit = if !if is_own { &mut self.to_itself } else { &mut self.to_others }.allows(at) {
            format!("{} messages a second, in bursts of {}", Throttle::A_SECOND, Throttle::BURST)
        } else if bytes > share {
            format!("{} MiB in this round", share >> 20)
        } else {
            self.bytes = bytes;
            if !matches!(to, Addressee::Account(_)) {
                self.has_acted |= world.round().is_playing()
                    && content.tag("Action").is_some_and(is_field_action);
                self.last_call = Some((at, content.describe()));
            }
            return Ok(());
        };
        Err((at >= self.may_warn_at).then(|| {
            self.may_warn_at = at + WARNING_INTERVAL;
            format!(
                "{WARNING}{} and more were dropped: a process may send {limit}",
                content.describe()
            )
        }))
    }

    pub fn note_error(&mut self, at: u64, problem: &str) {
        // A result quotes the first error anyway.
        let words = self
            .last_error
            .as_ref()
            .map_or("that error".to_owned(), |_| format!("an error in {problem}"));
        self.last_error = Some((at, words));
    }

    /// Whether it has moved or attacked during the round.
    pub fn has_acted(&self) -> bool {
        self.has_acted
    }

    /// How it had stopped playing when its round ended, with words for that to follow its name.
    pub fn idleness(&self, world: &World, ended: u64) -> Option<(Idleness, String)> {
        let started = world.round().started?;
        let last_call = self.last_call.as_ref().filter(|(at, _)| *at >= started);
        let since = last_call.map_or(started, |(at, _)| *at);
        // A round that short says nothing about a bot that waits for its turn.
        let patience = SILENCE.min((ended - started) / 2).max(8 * world.settings().timing().0);
        if ended.saturating_sub(since) < patience {
            let is_idle =
                !self.has_acted && ended - started >= SILENCE && world.settings().arena.is_none();
            return is_idle.then(|| (Idleness::NeverActed, "never moved or attacked".to_owned()));
        }
        let last_thing = match last_call {
            Some((_, action)) => format!("the last thing that it sent to the game was {action}"),
            None => "it sent the game nothing during the round".to_owned(),
        };
        let error = self.last_error.as_ref().filter(|(at, _)| *at >= since);
        let idleness = if error.is_some() { Idleness::SilentAfterError } else { Idleness::Silent };
        let error = error.map(|(_, words)| format!(", and then came {words}"));
        let remark = format!(
            "went silent at {}: {last_thing}{}",
            world.time_of_day(since),
            error.unwrap_or_default()
        );
        Some((idleness, remark))
    }
}
