//! A persistent arena, in which the same bots stay and play round after round.

use std::convert::Infallible;
use std::net::{IpAddr, SocketAddr};
use std::ops::ControlFlow;

use botyard_core::{Fault, Replay, Seed};
use futures_util::future::LocalBoxFuture;
use serde_json::Value;

use crate::{Addresses, Callers, MatchError, RunContext, Seat, SeatConfig};

/// Both ends of a game's persistent arena.
#[derive(Clone, Copy)]
pub struct Arena {
    pub run: RunArena,
    /// Plays in the arena of a host on another machine, for `botyard join`.
    pub visit: VisitArena,
    /// The id of the process that joins with this key.
    pub id_of_key: fn(&str) -> String,
}

type VisitArena = for<'a> fn(ArenaVisit<'a>) -> LocalBoxFuture<'a, Result<Infallible, VisitEnd>>;

/// A bot of this machine that is to enter every round of a host's arena.
pub struct ArenaVisit<'a> {
    pub host: SocketAddr,
    pub name: &'a str,
    pub key: &'a str,
    pub seat: &'a mut Seat,
    /// It is told the bot's row, and the link to its rounds if the host gives one.
    pub on_admitted: &'a mut dyn FnMut(&str, Option<&str>),
}

/// Why a bot's visit to an arena has ended.
#[derive(Debug, thiserror::Error)]
pub enum VisitEnd {
    /// The bot has not got as far as the arena.
    #[error("the bot cannot start: {0}")]
    NotLoaded(Fault),
    #[error("the bot had to be stopped: {0}")]
    Removed(Fault),
    #[error("the connection to the arena is lost")]
    Disconnected,
    #[error("the host has refused the bot: {0}")]
    Refused(String),
    #[error(transparent)]
    Machine(#[from] MatchError),
}

/// Runs a persistent arena for the bots that call, until it is stopped.
pub type RunArena =
    for<'a> fn(ArenaConfig<'a>, Callers) -> LocalBoxFuture<'a, Result<(), MatchError>>;

/// A command of a game's own, at which the user takes part in a persistent arena.
pub struct Prompt {
    pub command: &'static str,
    pub about: &'static str,
    /// Adds the flags that [`Self::run`] reads.
    pub with_flags: fn(clap::Command) -> clap::Command,
    pub run: RunPrompt,
}

type RunPrompt =
    for<'a> fn(ArenaConfig<'a>, clap::ArgMatches) -> LocalBoxFuture<'a, Result<(), MatchError>>;

/// All that a game gets to run a persistent arena with.
pub struct ArenaConfig<'a> {
    pub settings: Value,
    /// The map of every round; `None` for a generated one each round.
    pub map: Option<Value>,
    /// The seed of all that is left to chance between the rounds.
    pub seed: Seed,
    /// The fewest players that make a round.
    pub players: usize,
    /// The host's own bots with their names. They enter every round.
    pub bots: Vec<(String, Seat)>,
    /// The configuration for the seats of the bots that join.
    pub seat_config: SeatConfig,
    pub context: RunContext,
    pub hooks: &'a mut dyn ArenaHooks,
}

/// What a persistent arena asks of its host.
pub trait ArenaHooks {
    /// Gives the name of the process with this id, which no other process has had at this host.
    fn name_process(&mut self, id: &str, wanted: &str, address: Option<SocketAddr>) -> String;

    /// The link at which the owner of the process of this name opens its matches, if there is one.
    fn link_of(&self, _name: &str, _machine: IpAddr) -> Option<String> {
        None
    }

    /// Notes that the process of this name has been dropped from the arena.
    fn release_name(&mut self, name: &str);

    /// Starts one of the host's own bots anew, by its index in [`ArenaConfig::bots`].
    fn launch_again(&self, bot: usize) -> LocalBoxFuture<'_, Result<Seat, MatchError>>;

    /// Gives the seed of the round that is about to start between the bots with these names.
    fn next_seed(&mut self, names: &[String]) -> Seed;

    /// Stores a finished round, and says whether to play on.
    fn store(&mut self, replay: Replay, addresses: Addresses) -> ControlFlow<()>;
}
