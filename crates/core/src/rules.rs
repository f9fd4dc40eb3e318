//! The contract that a game's rules meet. Rules are pure: no clock, socket or hash-map order.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::text::counted;
use crate::{Digester, End, InputError, Placing, Seed, Settings};

/// A map has the text form of its files, and the JSON form that replays hold.
pub trait Map: FromStr<Err = InputError> + fmt::Display + Serialize + DeserializeOwned {
    fn generate(players: usize, seed: Seed) -> Self;

    /// Refuses a number of players that the map has no places for.
    fn check_room(&self, players: usize) -> Result<(), InputError>;
}

/// Everything that a match starts from.
pub struct Setup<R: Rules> {
    pub map: R::Map,
    pub settings: R::Settings,
    pub players: usize,
    pub seed: Seed,
}

/// An input that no referee would have recorded in this state.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct IllegalInput(pub String);

/// The state of a match, and how inputs change it.
pub trait Rules: Sized {
    type Settings: Settings;
    type Map: Map;
    /// What a referee makes of the bots' replies. Its JSON form is part of the replay format.
    type Input: Serialize + DeserializeOwned;

    fn start(setup: &Setup<Self>) -> Result<Self, InputError>;

    /// Changes nothing if it refuses the input.
    fn apply(&mut self, input: &Self::Input) -> Result<(), IllegalInput>;

    /// Rounds played, or seconds of play.
    fn steps(&self) -> u32;

    fn end(&self) -> Option<End>;

    /// In seat order.
    fn placings(&self) -> Vec<Placing>;

    /// Feeds the settings that bear on the rules, and no deadline. Stored replays depend on the
    /// exact values and their order.
    fn digest_settings(settings: &Self::Settings, digester: &mut Digester);

    /// Feeds everything that inputs can change. Stored replays depend on this likewise.
    fn digest_state(&self, digester: &mut Digester);
}

/// For [`Map::check_room`]. `place` is what the map has one of for each player.
pub fn check_room(
    room: RangeInclusive<usize>,
    place: &str,
    players: usize,
) -> Result<(), InputError> {
    if room.contains(&players) {
        return Ok(());
    }
    let (places, players) = (counted(*room.end(), place), counted(players, "player"));
    Err(InputError::new(format!("the map has {places}, and the match has {players}")))
}
