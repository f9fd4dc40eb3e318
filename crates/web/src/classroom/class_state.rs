//! Who is in a class, and which matches it has played.

use botyard_referee::{Game, HostEvent};

use super::match_list::MatchList;
use crate::Disclosure;
use crate::lobby::LobbyState;

/// What a host's events or its folder have said so far.
pub struct ClassState {
    pub lobby: LobbyState,
    pub matches: MatchList,
}

impl ClassState {
    pub fn new(game: &'static Game, disclosure: Disclosure, max_listed: usize) -> Self {
        Self { lobby: LobbyState::new(game, disclosure), matches: MatchList::new(max_listed) }
    }

    pub fn handle(&mut self, event: &HostEvent) {
        if let Some(finished) = self.lobby.handle(event) {
            self.matches.add(&finished);
        }
    }
}
