//! How the caller stops what is running, and follows it.

use std::net::SocketAddr;
use std::sync::mpsc;

use botyard_core::MatchResult;
use botyard_core::live::{EventSender, MatchEvent, MatchHeader};
use botyard_stats::Standing;

/// Cancelling it ends a match or a host early, with a final message to every bot.
pub type StopToken = tokio_util::sync::CancellationToken;

/// Something that a spectator of a match or a host is told.
pub enum HostEvent {
    /// Bots can join at this address.
    Listening(SocketAddr),
    /// These bots have joined, and are not playing.
    Waiting(Vec<String>),
    /// A match has begun, and its events will come through the channel.
    Begun(MatchHeader, mpsc::Receiver<MatchEvent>),
    /// A host has finished the match of this number.
    Finished { number: u64, result: MatchResult, standings: Vec<Standing> },
}

/// The caller's hold on running matches: a way to stop them, and a way to watch them.
#[derive(Clone, Default)]
pub struct RunContext {
    pub stop: StopToken,
    pub events: Option<mpsc::Sender<HostEvent>>,
}

impl RunContext {
    /// A context that nobody watches.
    pub fn unwatched(stop: StopToken) -> Self {
        Self { stop, events: None }
    }

    /// Sends an event, which is made only if someone watches.
    pub fn publish(&self, event: impl FnOnce() -> HostEvent) {
        if let Some(events) = &self.events {
            // The matches go on whether or not anyone still watches.
            let _ = events.send(event());
        }
    }

    /// Announces a match that is about to start, if someone watches. `watch` connects its recorder
    /// to the channel. Gives the same channel, for its seats.
    pub fn show_match(
        &self,
        watch: impl FnOnce(EventSender) -> MatchHeader,
    ) -> Option<EventSender> {
        self.events.as_ref()?;
        let (sender, receiver) = EventSender::open();
        self.publish(|| HostEvent::Begun(watch(sender.clone()), receiver));
        Some(sender)
    }
}
