//! The field is always the same, so a map says only where the players start.

use std::fmt;
use std::str::FromStr;

use botyard_core::{InputError, Rng, Seed};
use serde::{Deserialize, Serialize};

pub const SIZE: i32 = 40;
pub const MAX_PLAYERS: usize = 64;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `starts`")]
pub struct Map {
    /// For each seat.
    pub starts: Vec<Start>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "[f64; 2]")]
pub struct Start(pub i32, pub i32);

impl TryFrom<[f64; 2]> for Start {
    type Error = String;

    fn try_from([x, y]: [f64; 2]) -> Result<Self, String> {
        let is_cell = |part: f64| part.fract() == 0.0 && (1.0..=f64::from(SIZE)).contains(&part);
        let start = (is_cell(x) && is_cell(y)).then_some(Self(x as i32, y as i32));
        start.ok_or_else(|| format!("[{x}, {y}] is no cell; they go from 1 to {SIZE}"))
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
        Self {
            starts: (0..players)
                .map(|_| Start(rng.between(1, SIZE), rng.between(1, SIZE)))
                .collect(),
        }
    }

    fn check_room(&self, players: usize) -> Result<(), InputError> {
        botyard_core::check_room(2..=self.starts.len().min(MAX_PLAYERS), "start", players)
    }
}
