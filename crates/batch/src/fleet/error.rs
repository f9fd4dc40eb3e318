//! What can go wrong between Botyard and NATS.

use std::fmt::{Debug, Display};
use std::io;
use std::path::PathBuf;

/// Why NATS could not be used. It is never a bot's fault.
#[derive(Debug, thiserror::Error)]
pub enum FleetError {
    #[error("cannot reach NATS at {address}: {cause}")]
    Unreachable { address: String, cause: async_nats::ConnectError },
    #[error("cannot use {}", path.display())]
    Credentials { path: PathBuf, source: io::Error },
    #[error("cannot use JetStream at {address}; is NATS run with -js?")]
    NoJetStream { address: String, source: Box<FleetError> },
    #[error("the results have ended")]
    ResultsEnded,
    /// The connection was lost and made again, so NATS may have forgotten the run.
    #[error("it is back")]
    Reconnected,
    /// A request to NATS has failed.
    #[error(transparent)]
    Request(#[from] async_nats::Error),
    #[error(transparent)]
    Timeout(#[from] tokio::time::error::Elapsed),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl FleetError {
    /// Explains an error of the first use of JetStream by its likeliest cause.
    pub(super) fn on_first_use(self, address: &str) -> Self {
        Self::NoJetStream { address: address.to_owned(), source: Box::new(self) }
    }
}

impl<Kind> From<async_nats::error::Error<Kind>> for FleetError
where
    Kind: Clone + Debug + Display + PartialEq + Send + Sync + 'static,
{
    fn from(error: async_nats::error::Error<Kind>) -> Self {
        Self::Request(Box::new(error))
    }
}
