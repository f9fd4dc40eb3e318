//! What a lobby knows of a bot while that plays on another thread.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use botyard_core::lock;

/// Whether a bot has a seat, and when it was last known to be running. Its clones share that.
#[derive(Clone, Default)]
pub struct Presence(Arc<Mutex<PresenceState>>);

#[derive(Default)]
struct PresenceState {
    is_seated: bool,
    last_seen: Option<Instant>,
}

/// A seat holds this until its bot is dismissed.
pub struct SeatLease {
    presence: Presence,
    has_answered_latest: bool,
}

impl Presence {
    pub fn lease(&self) -> SeatLease {
        lock(&self.0).is_seated = true;
        SeatLease { presence: self.clone(), has_answered_latest: false }
    }

    pub fn is_seated(&self) -> bool {
        lock(&self.0).is_seated
    }

    pub fn note_seen(&self, at: Instant) {
        lock(&self.0).last_seen = Some(at);
    }

    pub fn was_seen_after(&self, time: Instant) -> bool {
        lock(&self.0).last_seen.is_some_and(|seen| seen > time)
    }
}

impl SeatLease {
    /// Notes what came of the request that was sent at this time.
    pub(crate) fn note_request(&mut self, sent: Instant, was_answered: bool) {
        self.has_answered_latest = was_answered;
        if was_answered {
            self.presence.note_seen(sent);
        }
    }
}

impl Drop for SeatLease {
    /// A bot that has answered to the end is taken to be running at the end.
    fn drop(&mut self) {
        if self.has_answered_latest {
            self.presence.note_seen(Instant::now());
        }
        lock(&self.presence.0).is_seated = false;
    }
}
