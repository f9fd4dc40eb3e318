//! One connection to a host, and the ways in which it ends.

use botyard_host::joiners::protocol::{ToHost, ToJoiner, safe_sentence};
use botyard_host::joiners::socket::{JoinSocket, SocketError};
use botyard_referee::StopToken;

use crate::JoinError;

/// A connection that also ends when the user stops the program.
pub struct Connection {
    pub socket: JoinSocket,
    pub stop: StopToken,
}

/// Why a connection has ended.
#[derive(Debug, thiserror::Error)]
pub enum Ending {
    /// The user has stopped the program, or it has played all the matches that it was to play.
    #[error("`botyard join` has ended")]
    Leaving,
    #[error("the host has played its last match")]
    HostDone,
    #[error("the host was stopped")]
    HostStopped,
    #[error("the connection to the host is lost: {0}")]
    Lost(#[from] SocketError),
    #[error(transparent)]
    Failed(#[from] JoinError),
}

impl Connection {
    pub async fn send(&mut self, message: ToHost) -> Result<(), Ending> {
        let sent = self.stop.run_until_cancelled(self.socket.send(&message)).await;
        Ok(sent.ok_or(Ending::Leaving)??)
    }

    /// Waits for the next message that does not end the connection. None is lost if the future is
    /// dropped.
    pub async fn receive(&mut self) -> Result<ToJoiner, Ending> {
        let received = self.stop.run_until_cancelled(self.socket.receive()).await;
        match received.ok_or(Ending::Leaving)?? {
            ToJoiner::Closed { is_done: true } => Err(Ending::HostDone),
            ToJoiner::Closed { is_done: false } => Err(Ending::HostStopped),
            ToJoiner::Refused(reason) => Err(JoinError::Refused(safe_sentence(&reason)).into()),
            message => Ok(message),
        }
    }
}
