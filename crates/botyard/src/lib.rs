//! The command line: parse, call, print. [`run`] is the whole program, for any registry of games.
//!
//! ```
//! use botyard_bots::Bot;
//! use botyard_core::Seed;
//! use botyard_referee::{MatchSpec, Registry, RunContext, play};
//!
//! let game = Registry::new(botyard::games()).find("ants")?;
//! let bots = vec![Bot::prepare("greedy", game)?, Bot::prepare("idle", game)?];
//! let replay = play(&MatchSpec::new(game, bots, Seed(7)), &RunContext::default())?;
//! assert_eq!(replay.result.players[0].rank, 1);
//! game.verify(&replay)?;
//! # Ok::<(), anyhow::Error>(())
//! ```

mod address;
mod arguments;
mod cli;
mod commands;
mod exit;
mod file_flags;
mod match_flags;
mod out_folder;
mod output;
mod privacy_flags;
mod progress;
mod registry;
mod result_output;
mod series_flags;
mod setting_flags;
mod signals;
mod watching;

pub use cli::{run, run_as_helper_if_asked};
pub use registry::games;
