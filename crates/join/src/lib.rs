//! `botyard join`: a bot on this machine plays at a host, over connections that this machine opens.
//!
//! The bot is started as `play` starts it. The host chooses only the game, its settings and what
//! the bot is sent. `botyard_host::joiners` has the protocol and the other end.

mod arena;
mod connection;
mod error;
mod host;
mod identity;
mod join;
mod own_bot;
mod player;
mod replays;
mod results;
mod tables;

pub use error::JoinError;
pub use host::Host;
pub use join::{JoinPlan, join};
pub use replays::JoinedMatch;
