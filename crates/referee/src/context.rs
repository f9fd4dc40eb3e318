//! How the caller stops what is running, and follows it.

use std::net::IpAddr;
use std::sync::mpsc;

use botyard_core::live::{EventSender, MatchHeader};

use crate::{HostEvent, JoinProblem};

/// Cancelling it ends a match or a host early, with a final message to every bot.
pub type StopToken = tokio_util::sync::CancellationToken;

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

    /// Says in the log, and to whoever watches, why a host has turned someone away.
    pub fn report_refusal(&self, from: IpAddr, reason: &str) {
        tracing::warn!("refused a registration from {from}: {reason}");
        let problem = || JoinProblem { from, name: None, reason: reason.to_owned() };
        self.publish(|| HostEvent::CannotJoin(problem()));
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
