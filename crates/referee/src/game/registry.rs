//! The games that a program knows.

use std::collections::HashSet;

use botyard_core::InputError;

use super::{Game, GameInfo};

/// A list of games. A program builds it once, and passes it to whatever meets a game's name.
#[derive(Debug, Clone, Copy)]
pub struct Registry(&'static [Game]);

impl Registry {
    /// The games stay in memory until the program ends, so that every thread can borrow them.
    ///
    /// # Panics
    /// If two games have the same name, or one has no built-in bot.
    pub fn new(games: Vec<Game>) -> Self {
        let mut names = HashSet::new();
        for GameInfo { name, bots, .. } in games.iter().map(|game| &game.info) {
            assert!(names.insert(name), "two games are called {name}");
            assert!(!bots.is_empty(), "{name} needs a built-in bot");
        }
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
