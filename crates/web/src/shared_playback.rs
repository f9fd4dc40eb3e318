//! A playback that one thread feeds while the server's threads read it.

use std::sync::Arc;

use axum::response::Response;
use botyard_core::live::MatchEvent;
use parking_lot::{Mutex, MutexGuard};

use crate::playback::{Playback, Question};
use crate::responses::respond_blocking;

/// A playback that can be watched while it is still being fed.
///
/// Its mutex is fair. With the standard one, a busy feeder would keep the readers out.
#[derive(Clone)]
pub struct SharedPlayback(Arc<Mutex<Playback>>);

impl SharedPlayback {
    pub(crate) fn new(playback: Playback) -> Self {
        Self(Arc::new(Mutex::new(playback)))
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, Playback> {
        self.0.lock()
    }
}

/// Adds events to a playback until they end or one is refused, and then closes it.
pub(crate) fn feed(playback: &SharedPlayback, events: impl IntoIterator<Item = MatchEvent>) {
    for event in events {
        if let Err(error) = playback.lock().push(event) {
            tracing::debug!("cannot show the rest of the match: {error}");
            break;
        }
    }
    playback.lock().close();
}

/// The response to a question about a playback, as far as it has been fed.
pub(crate) async fn answer_from(playback: SharedPlayback, question: Question) -> Response {
    let response = respond_blocking(move || {
        let mut json = Vec::new();
        playback.lock().write_answer(question, &mut json).map(|()| json)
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
        let playback = SharedPlayback::new(Playback::start(ants(), replay.header()).unwrap());
        let bad_input = MatchEvent::Input("{".to_owned());
        feed(&playback, [bad_input].into_iter().chain(replay.events()));
        let timeline = playback.lock().timeline(TimelineCursor::default());
        assert_eq!(timeline.frames.len(), 1);
        assert_eq!(timeline.ending.unwrap().players, None);
    }
}
