//! The field is always the same, so a map says only where the players start.

use std::fmt;
use std::str::FromStr;

use botyard_core::{InputError, Rng, Seed};
use serde::{Deserialize, Serialize};

/// The number of cells along each side of the field.
pub const SIZE: i32 = 40;
pub const MAX_PLAYERS: usize = 64;

/// Where the players start.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `starts`")]
pub struct Map {
    /// The starting cell of each seat.
    pub starts: Vec<Start>,
}

/// A starting cell, as its x and its y. Both are counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "[f64; 2]")]
pub struct Start(pub i32, pub i32);

impl TryFrom<[f64; 2]> for Start {
    type Error = InputError;

    fn try_from([x, y]: [f64; 2]) -> Result<Self, InputError> {
        let range = 1.0..=f64::from(SIZE);
        let is_valid = |coordinate: f64| coordinate.fract() == 0.0 && range.contains(&coordinate);
        if !is_valid(x) || !is_valid(y) {
            let cause = format!("[{x}, {y}] is no cell; they go from 1 to {SIZE}");
            return Err(InputError::new(cause));
        }
        Ok(Self(x as i32, y as i32))
    }
}

impl FromStr for Map {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        serde_json::from_str(text).map_err(|error| InputError::from_json(&error))
    }
}

impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).expect("numbers are JSON"))
    }
}

impl botyard_core::Map for Map {
    fn generate(players: usize, seed: Seed) -> Self {
        let mut rng = Rng::new(seed, "map");
        let mut starts = Vec::new();
        for _ in 0..players {
            let x = rng.between(1, SIZE);
            let y = rng.between(1, SIZE);
            starts.push(Start(x, y));
        }
        Self { starts }
    }

    fn check_room(&self, players: usize) -> Result<(), InputError> {
        botyard_core::check_room(2..=self.starts.len().min(MAX_PLAYERS), "start", players)
    }
}
