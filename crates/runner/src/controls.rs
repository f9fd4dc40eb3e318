//! How the caller stops what is running, and follows it.

use std::net::SocketAddr;
use std::sync::mpsc;

use botyard_core::live::{Cue, Opening, Tap};
use botyard_core::{Recorder, Rules};

use crate::host::{Record, Row};

/// Cancelling it ends a match or a host early, with a farewell to every bot.
pub type Stop = tokio_util::sync::CancellationToken;

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

pub enum Bulletin {
    /// Where bots can join.
    Listening(SocketAddr),
    /// The names of those who have joined and are not playing.
    Waiting(Vec<String>),
    Begun(Opening, mpsc::Receiver<Cue>),
    Finished(Record, Vec<Row>),
}

#[derive(Clone, Default)]
pub struct Controls {
    pub stop: Stop,
    pub audience: Option<mpsc::Sender<Bulletin>>,
}

impl Controls {
    pub(crate) fn publish(&self, bulletin: impl FnOnce() -> Bulletin) {
        if let Some(audience) = &self.audience {
            // The matches go on whether or not anyone still watches.
            let _ = audience.send(bulletin());
        }
    }

    /// Shows a match that is about to start to the audience, if there is one.
    pub(crate) fn show<R: Rules>(&self, game: &mut Recorder<R>, names: Vec<String>) -> Option<Tap> {
        self.audience.as_ref()?;
        let (tap, cues) = Tap::open();
        self.publish(|| Bulletin::Begun(game.watch(tap.clone(), names), cues));
        Some(tap)
    }
}
