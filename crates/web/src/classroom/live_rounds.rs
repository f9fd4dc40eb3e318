//! The rounds of a persistent arena, which the projector shows while they are played.

use std::collections::{HashMap, VecDeque};
use std::sync::{Mutex, mpsc};
use std::thread;

use botyard_core::live::{MatchEvent, MatchHeader};
use botyard_core::lock;
use botyard_referee::Game;

use crate::lobby::LobbyState;
use crate::playback::Playback;
use crate::shared_playback::{SharedPlayback, feed};

/// The round that is on, and the one before, whose end may still be on screen.
const MAX_LIVE_ROUNDS: usize = 2;

/// The latest rounds of a persistent arena, by their numbers. They have no fog to lift.
#[derive(Default)]
pub struct LiveRounds(Mutex<VecDeque<(u64, SharedPlayback)>>);

impl LiveRounds {
    /// Follows the round that has just started.
    pub fn add(
        &self,
        game: &Game,
        lobby: &mut LobbyState,
        header: MatchHeader,
        events: mpsc::Receiver<MatchEvent>,
    ) {
        let Some(number) = lobby.latest_started() else { return };
        let names = Vec::from_iter(header.names.iter().map(|row| lobby.names.assign(row, false)));
        let shown_names = HashMap::from_iter(header.names.iter().cloned().zip(names.clone()));
        let playback = match Playback::start(game, MatchHeader { names, ..header }) {
            Ok(playback) => SharedPlayback::new(playback),
            Err(error) => return tracing::warn!("cannot show the round: {error}"),
        };
        playback.lock().set_live();
        let mut rounds = lock(&self.0);
        rounds.push_front((number, playback.clone()));
        rounds.truncate(MAX_LIVE_ROUNDS);
        let public = events.into_iter().filter_map(move |event| for_the_room(event, &shown_names));
        thread::spawn(move || feed(&playback, public));
    }

    pub fn find(&self, number: u64) -> Option<SharedPlayback> {
        let rounds = lock(&self.0);
        let found = rounds.iter().find(|(kept, _)| *kept == number);
        found.map(|(_, playback)| playback.clone())
    }
}

/// An event without notes and details. The inputs stay whole, so no exchange may be shown.
fn for_the_room(event: MatchEvent, shown_names: &HashMap<String, String>) -> Option<MatchEvent> {
    match event {
        MatchEvent::Input(_) => Some(event),
        MatchEvent::End(mut result) => {
            for player in &mut result.players {
                player.name = shown_names.get(&player.name).cloned().unwrap_or_default();
                player.detail = None;
            }
            Some(MatchEvent::End(result))
        }
        _ => None,
    }
}
