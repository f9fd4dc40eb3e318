//! Why `botyard join` cannot go on.

use std::io;

use botyard_core::{Fault, InputError};
use botyard_referee::MatchError;
use botyard_results::WriteError;

/// Why joining has failed for good. A connection that is lost later is opened again instead.
#[derive(Debug, thiserror::Error)]
pub enum JoinError {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(
        "cannot reach a host at {address}: {error}. Check the address, and that the host was \
         started with --listen 0.0.0.0"
    )]
    Unreachable { address: String, error: io::Error },
    #[error(
        "{address} is not a Botyard host, or is one from before `botyard join`. Use the address \
         and the port that `botyard host` prints"
    )]
    NotAHost { address: String },
    /// `difference` follows "and": `has newer rules for ants`.
    #[error(
        "the host runs Botyard {version} and {difference}; this is Botyard {}. Install the same \
         version as the host",
        env!("CARGO_PKG_VERSION")
    )]
    OtherVersion { version: String, difference: String },
    #[error("the host now plays {0}; start `botyard join` again, with a bot for that game")]
    OtherGame(&'static str),
    #[error("the host has refused the bot: {0}")]
    Refused(String),
    #[error("the bot cannot start: {0}")]
    NotStarted(Fault),
    /// The bot cannot be prepared, or this machine cannot run it.
    #[error(transparent)]
    Match(#[from] MatchError),
    #[error(transparent)]
    Write(#[from] WriteError),
}
