//! Why a built-in bot that runs as a program cannot go on.

use std::fmt::Display;
use std::io;
use std::net::SocketAddr;

use botyard_core::InputError;
use botyard_core::text::excerpt;
use botyard_link::NoReply;

/// Why a bot that runs as a program has stopped.
#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Flags(#[from] clap::Error),
    #[error("cannot listen on {address}: {error}")]
    Listen { address: SocketAddr, error: io::Error },
    /// `host` says what was expected at the address: `a discovery service`.
    #[error("cannot reach {host} at {address}: {error}")]
    Dial { host: &'static str, address: String, error: io::Error },
    /// `doing` says what failed: `cannot join 10.0.0.1:61112`.
    #[error("{doing}: {failure}")]
    Join { doing: String, failure: NoReply },
    #[error("cannot join {host}: {reason}")]
    JoinRefused { host: String, reason: String },
    #[error(
        "the discovery service answered the registration with ERROR; its log says why. From \
         behind NAT, play with `botyard join HOST BOT`"
    )]
    RegistrationRefused,
    #[error(transparent)]
    Request(#[from] RequestError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl ClientError {
    /// Whether this is what a host that has closed looks like.
    pub(super) fn shows_host_gone(&self) -> bool {
        use io::ErrorKind::{BrokenPipe, ConnectionRefused, ConnectionReset};
        match self {
            Self::Dial { error, .. } | Self::Io(error) => {
                matches!(error.kind(), ConnectionRefused | ConnectionReset | BrokenPipe)
            }
            Self::Join { failure, .. } => failure.may_be_a_crash(),
            _ => false,
        }
    }
}

/// A request that a bot cannot answer.
#[derive(Debug, thiserror::Error)]
#[error("cannot {verb} a request ({cause}): {request}")]
pub struct RequestError {
    verb: &'static str,
    cause: String,
    request: String,
}

impl RequestError {
    /// The request is not one of the protocol's.
    pub fn unreadable(request: &[u8], cause: impl Display) -> Self {
        let cause = excerpt(cause.to_string().as_bytes());
        Self { verb: "read", cause, request: excerpt(request) }
    }

    /// The request makes no sense, or none after those before it.
    pub fn unanswerable(request: &[u8], cause: impl Display) -> Self {
        Self { verb: "answer", ..Self::unreadable(request, cause) }
    }
}
