//! The rules: the arena, which is the game's own process, with the network around it. Only what
//! the other processes send comes from outside, so a replay can rebuild every message to them.

mod account;
mod apply;
mod arena;
mod field;
mod input;
mod interruptions;
mod legality;
mod network;
mod redaction;
mod roster;
mod round;
mod script_effects;
#[cfg(test)]
mod tests;
mod world;

pub use account::{Account, STAKE};
pub use field::{attack_energy, direction_names, is_field_action, reason_for};
pub use input::{Addressee, Input, RoundStart, ScriptEffect, ScriptOutput, Sent, TimeSlice};
pub use legality::MAX_ACCOUNTS;
pub use network::ARENA;
pub use roster::{Roster, is_roster_action};
pub use round::{Blast, Fighter, Round};
pub use script_effects::read_score;
pub use world::{Awaited, ScriptCall, World, minutes_and_seconds};
