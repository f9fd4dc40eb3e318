//! The game `ants`: colonies forage and fight, each ant seeing 5x5 cells. `docs/ants.md` has the
//! rules and the protocol. A hive is the bot that commands a colony, and a hill is its home cell.
//!
//! ```
//! use botyard_ants::{Move, Order, Orders, Settings, World};
//! use botyard_core::{Rules, Seed, Setup};
//!
//! let settings = Settings { start_ants: 1, ..Settings::default() };
//! let setup = Setup { map: "A2".parse()?, settings, players: 1, seed: Seed(0) };
//! let mut world = World::start(&setup)?;
//! for direction in [Move::E, Move::W] {
//!     world.apply(&Orders(vec![Order::Moves(vec![direction])]))?;
//! }
//! assert_eq!(world.placings()[0].score, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The rules, the maps, the observations and the built-in bots need only `botyard_core`. The
//! feature `wire` adds the protocol, the check and the kits, and with them `game()`.

pub mod bots;
#[cfg(feature = "wire")]
mod check;
mod env;
#[cfg(feature = "wire")]
mod game;
mod grid;
mod map;
mod observation;
mod render;
mod rules;
mod settings;
#[cfg(feature = "wire")]
pub mod wire;

#[cfg(feature = "wire")]
pub use game::game;
pub use grid::{Cell, Grid, Move, UNREACHED};
pub use map::{Map, Terrain};
pub use observation::{AntView, SIGHT, Tile};
pub use rules::{Ant, Colony, ColonyStatus, Order, Orders, World};
pub use settings::Settings;
