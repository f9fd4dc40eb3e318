//! The matches that this process plays or shows, and the state of a host's lobby.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use botyard_core::live::MatchHeader;
use botyard_core::{InputError, Replay, lock};
use botyard_referee::{Game, HostEvent};

use crate::MatchSource;
use crate::lobby_status::{LobbyMatch, LobbyStanding, LobbyStatus};
use crate::playback::messages::MatchEnding;
use crate::playback::{Playback, Question};
use crate::responses::respond_blocking;
use crate::shared_playback::{SharedPlayback, feed};

/// A host goes on for hours, so older matches make room. Their replays are in its `--out` folder.
const MAX_MATCHES: usize = 40;

/// The latest matches of one game, which can be watched while they are played. Clones share them.
#[derive(Clone)]
pub struct LiveMatches {
    pub(crate) game: &'static Game,
    state: Arc<Mutex<LiveState>>,
}

/// All that the events have said so far.
#[derive(Default)]
struct LiveState {
    /// The matches that are kept, the newest first.
    matches: VecDeque<LiveMatch>,
    /// The address at which the host listens for bots.
    address: Option<SocketAddr>,
    /// The names of the bots that are waiting for a match.
    waiting: Vec<String>,
    /// The players of each finished match, the newest match first.
    results: VecDeque<MatchEnding>,
    standings: Vec<LobbyStanding>,
}

/// A match that can be watched. Matches are numbered from 1, in the order in which they began.
struct LiveMatch {
    number: u64,
    playback: SharedPlayback,
}

impl LiveMatches {
    pub fn new(game: &'static Game) -> Self {
        Self { game, state: Arc::default() }
    }

    /// Adds a stored match. Its first frames can be watched while the rest are being worked out.
    pub fn add_replay(&self, replay: Arc<Replay>) -> Result<(), InputError> {
        let playback = self.add(replay.header())?;
        thread::spawn(move || feed(&playback, replay.events()));
        Ok(())
    }

    /// A sender for a host's or a single match's events. All that is sent to it is shown.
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
        match event {
            HostEvent::Listening(address) => lock(&self.state).address = Some(address),
            HostEvent::Waiting(names) => lock(&self.state).waiting = names,
            HostEvent::Begun(header, events) => match self.add(header) {
                Ok(playback) => {
                    lock(&playback).set_live();
                    thread::spawn(move || feed(&playback, events));
                }
                Err(error) => tracing::warn!("cannot show the match: {error}"),
            },
            HostEvent::Finished { result, standings, .. } => {
                let mut state = lock(&self.state);
                state.standings = standings.iter().map(LobbyStanding::new).collect();
                state.results.push_front(MatchEnding::new(Some(&result)));
                state.results.truncate(MAX_MATCHES);
            }
        }
    }

    fn add(&self, header: MatchHeader) -> Result<SharedPlayback, InputError> {
        let playback = Arc::new(Mutex::new(Playback::start(self.game, header)?));
        let mut state = lock(&self.state);
        let number = state.matches.front().map_or(1, |newest| newest.number + 1);
        state.matches.push_front(LiveMatch { number, playback: playback.clone() });
        state.matches.truncate(MAX_MATCHES);
        Ok(playback)
    }

    fn playback(&self, number: u64) -> Option<SharedPlayback> {
        let state = lock(&self.state);
        let found = state.matches.iter().find(|live| live.number == number);
        found.map(|live| live.playback.clone())
    }

    pub(crate) fn lobby_status(&self) -> LobbyStatus {
        let info = &self.game.info;
        let state = lock(&self.state);
        let matches = state.matches.iter().map(|live| LobbyMatch {
            number: live.number,
            names: lock(&live.playback).names().to_vec(),
        });
        let invitation = match &self.game.hosting {
            Some(hosting) if state.address.is_some() => Some(hosting.invitation),
            _ => None,
        };
        LobbyStatus {
            game: info.name.to_owned(),
            invitation: invitation.map(str::to_owned),
            addresses: state.address.map(reachable_addresses).unwrap_or_default(),
            waiting: state.waiting.clone(),
            matches: matches.collect(),
            results: state.results.iter().cloned().collect(),
            standings: state.standings.clone(),
        }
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
        let response = respond_blocking(move || {
            let mut json = Vec::new();
            lock(&playback).write_answer(question, &mut json).map(|()| json)
        });
        Ok(response.await)
    }
}

/// The addresses that others have to type. For `0.0.0.0` those are this machine's own.
fn reachable_addresses(listening: SocketAddr) -> Vec<SocketAddr> {
    let mut addresses = Vec::new();
    if listening.ip().is_unspecified() {
        for interface in if_addrs::get_if_addrs().unwrap_or_default() {
            let ip = interface.ip();
            if ip.is_ipv4() && !ip.is_loopback() {
                addresses.push(SocketAddr::new(ip, listening.port()));
            }
        }
    }
    if addresses.is_empty() {
        addresses.push(listening);
    }
    addresses
}

#[cfg(test)]
mod tests {
    use botyard_core::Level;
    use botyard_core::live::EventSender;

    use super::*;
    use crate::examples::{ants, ants_replay, idle_replay};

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
        let listed = matches.lobby_status().matches;
        let numbers = Vec::from_iter(listed.iter().map(|listed| listed.number));
        assert_eq!(numbers, Vec::from_iter((2..=41).rev()));
    }

    #[test]
    fn the_lobby_invites_bots_once_the_host_listens() {
        let matches = LiveMatches::new(ants());
        assert_eq!(matches.lobby_status().invitation, None);

        let address = SocketAddr::from(([127, 0, 0, 1], 61111));
        matches.handle(HostEvent::Listening(address));
        matches.handle(HostEvent::Waiting(vec!["Ada".to_owned()]));
        let status = matches.lobby_status();
        assert!(status.invitation.is_some());
        assert_eq!(status.addresses, [address]);
        assert_eq!(status.waiting, ["Ada"]);
    }

    #[test]
    fn the_lobby_lists_the_newest_result_first_with_its_winner_first() {
        let matches = LiveMatches::new(ants());
        let replays = [idle_replay(1), ants_replay([Level::Idle, Level::Greedy], 100)];
        for (replay, number) in replays.into_iter().zip(1..) {
            let result = replay.result;
            matches.handle(HostEvent::Finished { number, result, standings: Vec::new() });
        }
        let results = matches.lobby_status().results;
        let leaders =
            Vec::from_iter(results.iter().map(|ending| &ending.players.as_ref().unwrap()[0].name));
        assert_eq!(leaders, ["greedy", "idle"]);
    }
}
