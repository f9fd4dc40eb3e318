//! How the caller stops what is running, and follows it.

use std::net::SocketAddr;
use std::sync::mpsc;

use botyard_core::live::{EventSender, MatchEvent, MatchHeader};
use botyard_core::{Recorder, Rules};
use botyard_stats::Standing;

use crate::host::Record;

/// Cancelling it ends a match or a host early, with a farewell to every bot.
pub type StopToken = tokio_util::sync::CancellationToken;

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

pub enum HostEvent {
    /// Where bots can join.
    Listening(SocketAddr),
    /// The names of those who have joined and are not playing.
    Waiting(Vec<String>),
    Begun(MatchHeader, mpsc::Receiver<MatchEvent>),
    Finished(Record, Vec<Standing>),
}

#[derive(Clone, Default)]
pub struct RunContext {
    pub stop: StopToken,
    pub events: Option<mpsc::Sender<HostEvent>>,
}

impl RunContext {
    pub(crate) fn publish(&self, bulletin: impl FnOnce() -> HostEvent) {
        if let Some(events) = &self.events {
            // The matches go on whether or not anyone still watches.
            let _ = events.send(bulletin());
        }
    }

    /// Shows a match that is about to start to the audience, if there is one.
    pub(crate) fn show<R: Rules>(
        &self,
        game: &mut Recorder<R>,
        names: Vec<String>,
    ) -> Option<EventSender> {
        self.events.as_ref()?;
        let (tap, events) = EventSender::open();
        self.publish(|| HostEvent::Begun(game.watch(tap.clone(), names), events));
        Some(tap)
    }
}
