//! The game `ao-effect`: a real-time brawl between Lua processes that exchange messages.
//! `docs/ao-effect.md` has the rules and the protocol.

mod bots;
mod check;
mod console;
mod game;
mod host;
mod map;
mod persistent_arena;
mod referee;
mod render;
mod rules;
mod settings;
mod wire;

pub use game::game;
pub use map::Map;
pub use rules::{Blast, Fighter, Input, Round, World};
pub use settings::Settings;
