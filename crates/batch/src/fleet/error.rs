//! What can go wrong between Botyard and NATS.

use std::fmt::{Debug, Display};
use std::io;
use std::path::PathBuf;

use async_nats::jetstream::ErrorCode;

use super::connect_problem::ConnectProblem;

/// JetStream's answers while it restarts, chooses a leader or has lost something. Every other
/// answer is taken for final, so that an unknown one cannot stall a run.
const PASSING_CODES: [ErrorCode; 13] = [
    ErrorCode::CLUSTER_INCOMPLETE,
    ErrorCode::CLUSTER_NOT_ACTIVE,
    ErrorCode::CLUSTER_NOT_ASSIGNED,
    ErrorCode::CLUSTER_NOT_AVAILABLE,
    ErrorCode::CLUSTER_NOT_LEADER,
    ErrorCode::CONSUMER_NOT_FOUND,
    ErrorCode::CONSUMER_OFFLINE,
    ErrorCode::JETSTREAM_NOT_ENABLED,
    ErrorCode::NO_MESSAGE_FOUND,
    ErrorCode::RAFT_GENERAL,
    ErrorCode::STREAM_NAME_EXIST,
    ErrorCode::STREAM_NOT_FOUND,
    ErrorCode::STREAM_OFFLINE,
];

/// Why NATS could not be used. It is never a bot's fault.
#[derive(Debug, thiserror::Error)]
pub enum FleetError {
    #[error("cannot reach NATS at {address}: {cause}")]
    Unreachable { address: String, cause: ConnectProblem },
    #[error("cannot use {}", path.display())]
    Credentials { path: PathBuf, source: io::Error },
    #[error("cannot use JetStream at {address}; is NATS run with -js?")]
    NoJetStream { address: String, source: Box<FleetError> },
    #[error("cannot use NATS at {address}: {cause}")]
    Unusable { address: String, cause: Box<FleetError> },
    /// The server has turned down a message or a subscription, with this error.
    #[error("NATS refuses: {0}; docs/fleet.md lists what Botyard needs")]
    Refused(String),
    #[error("a message of {bytes} bytes is over NATS's max_payload of {most}")]
    TooLarge { bytes: usize, most: usize },
    #[error("the results have ended")]
    ResultsEnded,
    #[error("it has lost some jobs")]
    JobsLost,
    #[error("an object in it is incomplete")]
    IncompleteObject,
    /// The connection was lost and made again, so NATS may have forgotten the run.
    #[error("it is back")]
    Reconnected,
    /// A request to NATS has failed. The error's text includes its sources.
    #[error("{0}")]
    Request(async_nats::Error),
    #[error("NATS has not answered in time")]
    Timeout(#[from] tokio::time::error::Elapsed),
    #[error("{0}")]
    Io(io::Error),
}

impl FleetError {
    /// The code with which JetStream has answered, if it has.
    pub(super) fn code(&self) -> Option<ErrorCode> {
        // Each call of async-nats wraps the answer in another way, but all print it alike.
        let text = self.to_string();
        let (_, rest) = text.rsplit_once(", error code ")?;
        let number = rest.split(')').next()?.parse().ok()?;
        (number != 0).then_some(ErrorCode(number))
    }

    /// Whether a limit or a permission stands in the way, so that waiting would not help.
    pub(super) fn is_refusal(&self) -> bool {
        matches!(self, Self::Refused(_) | Self::TooLarge { .. })
            || self.code().is_some_and(|code| !PASSING_CODES.contains(&code))
    }

    pub(super) fn is_missing_stream(&self) -> bool {
        self.code() == Some(ErrorCode::STREAM_NOT_FOUND)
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
