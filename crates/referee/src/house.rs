//! What a game gets to keep a standing arena with, where the same bots play round after round.

use std::net::SocketAddr;
use std::ops::ControlFlow;
use std::path::Path;

use botyard_core::live::EventSender;
use botyard_core::{InputError, Recorder, Replay, Rules, Seed};
use botyard_link::Clock;

use crate::{Game, Script, Seat, SettingsOf};

/// Where each seat's bot joined from; `None` for one that did not come over the network.
pub type Addresses = Vec<Option<SocketAddr>>;

pub trait ArenaHooks<R: Rules> {
    /// For the round that is about to start.
    fn next_seed(&mut self) -> Seed;

    /// Shows a round that is about to start, if anyone is watching.
    fn show(&self, game: &mut Recorder<R>, names: Vec<String>) -> Option<EventSender>;

    /// Shows who is there between the rounds.
    fn show_waiting(&self, names: Vec<String>);

    /// Keeps a finished round, and says whether to play on.
    fn keep(&mut self, replay: Replay, addresses: Addresses) -> anyhow::Result<ControlFlow<()>>;

    /// Whether Ctrl-C or the like has come.
    fn is_stopped(&self) -> bool;

    fn read_script(&self, path: &Path) -> Result<Script, InputError>;
}

pub struct ArenaConfig<'a, G: Game> {
    pub settings: SettingsOf<G>,
    /// `None` for a generated one each round.
    pub map: Option<<G::Rules as Rules>::Map>,
    /// For all that is left to chance between the rounds.
    pub seed: Seed,
    /// The fewest that make a round.
    pub players: usize,
    /// The house's own, which enter every round, with their names.
    pub bots: Vec<(String, Seat<G>)>,
    pub clock: Clock,
    pub hooks: &'a mut dyn ArenaHooks<G::Rules>,
}
