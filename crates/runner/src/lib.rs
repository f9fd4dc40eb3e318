//! The list of games, and the one way from a [`MatchSpec`] to a replay.
//!
//! ```
//! use botyard_core::Seed;
//! use botyard_runner::{Bot, RunContext, MatchSpec};
//!
//! let game = botyard_runner::game("ants")?;
//! let bots = vec![Bot::prepare("greedy", game)?, Bot::prepare("idle", game)?];
//! let replay = game.play(&MatchSpec::new(game, bots, Seed(7)), &RunContext::default())?;
//! assert_eq!(replay.result.players[0].rank, 1);
//! game.verify(&replay)?;
//! # Ok::<(), anyhow::Error>(())
//! ```

mod any_game;
mod check;
mod context;
mod examine;
pub mod files;
pub mod host;
mod instances;
mod launch;
mod play;
pub mod playback;
mod ports;
mod probe;
mod rerun;
mod single_bot_lobby;
mod smoke_test;
mod spec;
pub mod starter;
mod transcript;

use botyard_core::InputError;

pub use any_game::AnyGame;
use any_game::Erased;
pub use botyard_bots::Bot;
pub use botyard_referee::{
    CheckMatch, CheckReport, CheckStep, Finding, Info, Level, Severity, TranscriptEntry,
};
pub use context::{HostEvent, Interrupted, RunContext, StopToken};
pub use examine::{examine, examine_in_sandbox};
pub use rerun::{Difference, Rerun, RerunPlan};
pub use smoke_test::{SmokeTest, diagnose_match, smoke_test};
pub use spec::{MatchSpec, Purpose, fresh_seed};

/// The only place outside a game's own folder that names it. As a `const`, it would have every
/// crate that uses it compile all the games again.
pub static GAMES: &[&dyn AnyGame] = &[
    &Erased(botyard_ants::Ants),
    &Erased(botyard_empire::Empire),
    &Erased(botyard_ao_effect::AoEffect),
];

pub fn game(name: &str) -> Result<&'static dyn AnyGame, InputError> {
    let found = GAMES.iter().copied().find(|game| game.info().name == name);
    found
        .ok_or_else(|| InputError::unknown("game", name, GAMES.iter().map(|game| game.info().name)))
}

/// Never returns if this program was started to look after a bot. Call it first thing in `main`.
pub fn take_over_if_asked() {
    botyard_link::take_over_if_asked();
    botyard_aos::take_over_if_asked();
}
