//! The game `empire`: towns, upgrades and armies on a graph, turn by turn. `docs/empire.md` has the
//! rules, and `docs/empire-protocol.md` the protocol.
//!
//! ```
//! use botyard_core::{Rules, Seed, Setup};
//! use botyard_empire::{Action, Input, Settings, World};
//!
//! let map = r#"{"starts": ["A", "C"], "edges": [["A", "B"], ["B", "C"]]}"#.parse()?;
//! let setup = Setup { map, settings: Settings::default(), players: 2, seed: Seed(0) };
//! let mut world = World::start(&setup)?;
//! world.apply(&Input::Named)?;
//! world.apply(&Input::Named)?;
//!
//! let refusal = world.turn().check(world.position(), Action::BuyUpgrade(2)).unwrap_err();
//! assert_eq!(refusal.describe(world.position()), "upgrade 2 needs upgrade 1; buy that first");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The rules, the maps, the observations and the built-in bots need only `botyard_core`. The
//! feature `wire` adds the protocol, the check and the kits, and with them `game()`.

pub mod bots;
mod catalogue;
#[cfg(feature = "wire")]
mod check;
mod env;
#[cfg(feature = "wire")]
mod game;
mod graph;
mod map;
mod observation;
mod render;
mod rules;
mod settings;
#[cfg(feature = "wire")]
pub mod wire;

pub use catalogue::{UnitType, Upgrade};
#[cfg(feature = "wire")]
pub use game::game;
pub use graph::{Graph, Node, PerNode, TooManyNodes, UNREACHED};
pub use map::Map;
pub use observation::Observation;
pub use rules::{
    Action, ExecutedCommand, FieldType, Fight, Input, NotAnObject, Phase, Player, Position,
    Purchasable, Refusal, Turn, Unit, World,
};
pub use settings::Settings;
