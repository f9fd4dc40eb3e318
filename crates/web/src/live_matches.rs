//! The matches that this process plays or shows, for one user who may see everything.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use botyard_core::live::MatchHeader;
use botyard_core::{InputError, lock};
use botyard_referee::{Game, HostEvent};

use crate::lobby::{LobbyState, LobbyStatus};
use crate::playback::{Playback, Question};
use crate::shared_playback::{SharedPlayback, answer_from, feed};
use crate::{Disclosure, MatchSource};

/// A prompt's arena goes on for hours, so older matches make room.
const MAX_MATCHES: usize = 40;

/// The latest matches of one game, which can be watched while they are played. Clones share them.
#[derive(Clone)]
pub struct LiveMatches {
    pub(crate) game: &'static Game,
    state: Arc<Mutex<LiveState>>,
}

/// All that the events have said so far.
struct LiveState {
    /// The matches that are kept, the newest first.
    matches: VecDeque<LiveMatch>,
    lobby: LobbyState,
}

/// A match that can be watched. Matches are numbered from 1, in the order in which they began.
struct LiveMatch {
    number: u64,
    playback: SharedPlayback,
}

impl LiveMatches {
    pub fn new(game: &'static Game) -> Self {
        let lobby = LobbyState::new(game, Disclosure::Everything);
        Self { game, state: Arc::new(Mutex::new(LiveState { matches: VecDeque::new(), lobby })) }
    }

    /// A sender for a prompt's or a single match's events. All that is sent to it is shown.
    pub fn events(&self) -> mpsc::Sender<HostEvent> {
        let (sender, receiver) = mpsc::channel();
        let matches = self.clone();
        thread::spawn(move || {
            for event in receiver {
                matches.handle(event);
            }
        });
        sender
    }

    fn handle(&self, event: HostEvent) {
        // A page that is told of the match meanwhile waits for it.
        lock(&self.state).lobby.handle(&event);
        let HostEvent::Begun(header, events) = event else { return };
        match self.add(header) {
            Ok(playback) => {
                playback.lock().set_live();
                thread::spawn(move || feed(&playback, events));
            }
            Err(error) => tracing::warn!("cannot show the match: {error}"),
        }
    }

    fn add(&self, header: MatchHeader) -> Result<SharedPlayback, InputError> {
        Ok(self.add_playback(Playback::start(self.game, header)?))
    }

    /// Adds a match whose events the caller will push.
    pub fn add_playback(&self, playback: Playback) -> SharedPlayback {
        let playback = SharedPlayback::new(playback);
        let mut state = lock(&self.state);
        let number = state.matches.front().map_or(1, |newest| newest.number + 1);
        state.matches.push_front(LiveMatch { number, playback: playback.clone() });
        state.matches.truncate(MAX_MATCHES);
        playback
    }

    fn playback(&self, number: u64) -> Option<SharedPlayback> {
        let state = lock(&self.state);
        let found = state.matches.iter().find(|live| live.number == number);
        found.map(|live| live.playback.clone())
    }

    pub(crate) fn lobby_status(&self) -> LobbyStatus {
        lock(&self.state).lobby.status()
    }
}

impl MatchSource for LiveMatches {
    type Error = Infallible;

    async fn game(&self, _: u64) -> Result<&'static Game, Infallible> {
        Ok(self.game)
    }

    async fn answer(
        &self,
        number: u64,
        question: Question,
        _: &HeaderMap,
    ) -> Result<Response, Infallible> {
        let Some(playback) = self.playback(number) else { return Ok("null".into_response()) };
        Ok(answer_from(playback, question).await)
    }
}

#[cfg(test)]
mod tests {
    use botyard_core::live::EventSender;

    use super::*;
    use crate::examples::{ants, idle_replay};

    fn begin_match(matches: &LiveMatches) {
        let (_, events) = EventSender::open();
        matches.handle(HostEvent::Begun(idle_replay(1).header(), events));
    }

    fn has_match(matches: &LiveMatches, number: u64) -> bool {
        matches.playback(number).is_some()
    }

    #[test]
    fn matches_are_numbered_from_one_and_the_oldest_makes_room() {
        let matches = LiveMatches::new(ants());
        assert!(!has_match(&matches, 1));
        begin_match(&matches);
        assert!(has_match(&matches, 1));

        for _ in 0..MAX_MATCHES {
            begin_match(&matches);
        }
        assert!(!has_match(&matches, 1));
        assert!(has_match(&matches, 2) && has_match(&matches, 41));
    }
}
