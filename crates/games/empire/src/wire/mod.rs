//! What crosses the wire between the referee and a bot.

mod command;
mod request;

pub use command::{Command, Name};
pub use request::{GAME_OVER, Greeting, PlayerInfo, TurnRequest, request};
