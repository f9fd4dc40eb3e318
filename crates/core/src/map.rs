//! The contract that a game's maps meet.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::text::counted;
use crate::{InputError, Seed};

/// A map has the text form of its files, and the JSON form that replays hold.
pub trait Map: FromStr<Err = InputError> + fmt::Display + Serialize + DeserializeOwned {
    fn generate(players: usize, seed: Seed) -> Self;

    /// Refuses a number of players that the map has no places for.
    fn check_room(&self, players: usize) -> Result<(), InputError>;
}

/// Implements [`Map::check_room`]. `place` names what the map has one of for each player.
pub fn check_room(
    room: RangeInclusive<usize>,
    place: &str,
    players: usize,
) -> Result<(), InputError> {
    if room.contains(&players) {
        return Ok(());
    }
    let places = counted(*room.end(), place);
    let players = counted(players, "player");
    Err(InputError::new(format!("the map has {places}, and the match has {players}")))
}

/// The map of a game that is not played on one.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct NoMap;

impl Map for NoMap {
    fn generate(_: usize, _: Seed) -> Self {
        Self
    }

    fn check_room(&self, _: usize) -> Result<(), InputError> {
        Ok(())
    }
}

impl FromStr for NoMap {
    type Err = InputError;

    fn from_str(_: &str) -> Result<Self, InputError> {
        Err(InputError::new("this game has no maps"))
    }
}

impl fmt::Display for NoMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("this game has no maps")
    }
}
