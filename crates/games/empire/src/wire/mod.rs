//! The contest's HTTP protocol, from the referee's end and from a bot's.

pub(crate) mod client;
mod client_codec;
mod codec;
mod command;
pub(crate) mod lobby;
mod request;

pub use command::{Command, Name};
pub use request::{GAME_OVER, Greeting, PlayerInfo, TurnRequest};
