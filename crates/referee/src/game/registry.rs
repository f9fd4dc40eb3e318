//! The games that a program knows.

use botyard_core::InputError;

use super::Game;

/// A list of games. A program builds it once, and passes it to whatever meets a game's name.
#[derive(Debug, Clone, Copy)]
pub struct Registry(&'static [Game]);

impl Registry {
    /// The games stay in memory until the program ends, so that every thread can borrow them.
    pub fn new(games: Vec<Game>) -> Self {
        Self(games.leak())
    }

    pub fn games(self) -> &'static [Game] {
        self.0
    }

    pub fn find(self, name: &str) -> Result<&'static Game, InputError> {
        let names = self.0.iter().map(|game| game.info.name);
        let found = self.0.iter().find(|game| game.info.name == name);
        found.ok_or_else(|| InputError::unknown("game", name, names))
    }
}
