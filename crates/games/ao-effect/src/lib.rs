//! The game `ao-effect`: a real-time brawl between Lua processes that exchange messages.
//! `docs/ao-effect.md` has the rules and the protocol.
//!
//! The rules, the maps, the observations and the built-in bots' sources need only `botyard_core`
//! and the messages of `botyard_aos`. The feature `wire` adds Lua, the referee, the host, the
//! prompt, the check and the kits, and with them `game()`.

pub mod bots;
#[cfg(feature = "wire")]
mod check;
#[cfg(feature = "wire")]
mod game;
#[cfg(feature = "wire")]
mod host;
mod map;
#[cfg(feature = "wire")]
mod persistent_arena;
#[cfg(feature = "wire")]
mod prompt;
#[cfg(feature = "wire")]
mod referee;
mod render;
pub mod rules;
mod settings;
#[cfg(feature = "wire")]
mod visit;
#[cfg(feature = "wire")]
mod wire;

#[cfg(feature = "wire")]
pub use game::game;
pub use map::{Map, Start};
pub use rules::{Blast, Fighter, Input, Round, World};
pub use settings::Settings;
