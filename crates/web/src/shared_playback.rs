//! A playback that one thread feeds while the server's threads read it.

use std::sync::{Arc, Mutex};

use axum::response::Response;
use botyard_core::live::MatchEvent;
use botyard_core::lock;

use crate::playback::{Playback, Question};
use crate::responses::respond_blocking;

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

/// The response to a question about a playback, as far as it has been fed.
pub(crate) async fn answer_from(playback: SharedPlayback, question: Question) -> Response {
    let response = respond_blocking(move || {
        let mut json = Vec::new();
        lock(&playback).write_answer(question, &mut json).map(|()| json)
    });
    response.await
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::examples::{ants, idle_replay};
    use crate::playback::TimelineCursor;

    #[test]
    fn feeding_stops_at_a_bad_event_and_closes_the_playback() {
        let replay = idle_replay(3);
        let playback = Arc::new(Mutex::new(Playback::start(ants(), replay.header()).unwrap()));
        let bad_input = MatchEvent::Input("{".to_owned());
        feed(&playback, [bad_input].into_iter().chain(replay.events()));
        let timeline = lock(&playback).timeline(TimelineCursor::default());
        assert_eq!(timeline.frames.len(), 1);
        assert_eq!(timeline.ending.unwrap().players, None);
    }
}
