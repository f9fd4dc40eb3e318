//! From a match's bots to connected seats.

mod launcher;
pub(crate) mod ports;
mod seats;
mod single_bot_lobby;

pub use launcher::BotLauncher;
