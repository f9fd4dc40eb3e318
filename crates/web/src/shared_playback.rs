//! A playback that one thread feeds while the server's threads read it.

use std::sync::{Arc, Mutex};

use botyard_core::live::MatchEvent;
use botyard_core::lock;

use crate::playback::Playback;

/// A playback that can be watched while it is still being fed.
pub type SharedPlayback = Arc<Mutex<Playback>>;

/// Adds events to a playback until they end or one is refused, and then closes it.
pub(crate) fn feed(playback: &SharedPlayback, events: impl IntoIterator<Item = MatchEvent>) {
    for event in events {
        if let Err(error) = lock(playback).push(event) {
            tracing::debug!("cannot show the rest of the match: {error}");
            break;
        }
    }
    lock(playback).close();
}
