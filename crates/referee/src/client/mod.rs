//! The bot's end of a protocol, with which `botyard bot` runs a built-in bot as a program.

mod bot;
mod error;
mod serve;

pub use bot::{ClientBot, ClientCodec, ClientPolicy, Response};
use botyard_core::Level;
pub use error::{ClientError, RequestError};
pub use serve::{PATIENCE, dial, listen, play_matches, serve_http, serve_stdio};

/// A game's `botyard bot GAME`.
pub struct BotCommand {
    /// Adds the flags that [`Self::run`] reads.
    pub with_flags: fn(clap::Command) -> clap::Command,
    pub run: fn(Level, &clap::ArgMatches) -> Result<(), ClientError>,
}
