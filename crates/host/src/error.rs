//! Why a host cannot go on.

use std::io;
use std::net::SocketAddr;

use botyard_core::InputError;
use botyard_referee::MatchError;
use botyard_results::WriteError;

/// Why a host has stopped. A single match that is called off does not stop it.
#[derive(Debug, thiserror::Error)]
pub enum HostError {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error("cannot listen on {address}: {error}")]
    Listen { address: SocketAddr, error: io::Error },
    #[error(transparent)]
    Match(#[from] MatchError),
    #[error(transparent)]
    Write(#[from] WriteError),
}
