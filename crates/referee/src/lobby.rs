//! How bots that dial in reach whoever seats them.

use std::convert::Infallible;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use botyard_core::Rejection;
use botyard_link::{Network, Transport};
use futures_util::StreamExt;
use futures_util::future::LocalBoxFuture;
use futures_util::stream::FuturesUnordered;
use tokio::net::TcpStream;

use crate::{Accept, Callers};

/// A bot that has asked for a seat.
pub struct Registration {
    /// Where it listens. With `path`, this tells it from all others that are present.
    pub address: SocketAddr,
    /// What follows the port in its URL, if that is more than `/`.
    pub path: Option<String>,
    pub name: Option<String>,
    pub transport: Box<dyn Transport>,
}

/// A registration is refused, as its bot would play under another's name or the other way round.
#[derive(Debug, thiserror::Error)]
#[error(
    "{holder} has registered at {address} under another name, and only one bot can listen there. \
     Choose another port, or stop your bot and start it again in a few seconds"
)]
pub struct AddressTaken {
    pub holder: String,
    pub address: SocketAddr,
}

/// What came of the registrations of a program that Botyard started.
#[derive(Debug, Clone, Default)]
pub struct Registrations {
    pub accepted: u32,
    pub last_rejection: Option<Rejection>,
}

/// A game's side of a lobby: it reads the callers' registrations, for as long as it is polled.
pub type ServeLobby = for<'a> fn(Callers, &'a dyn Lobby) -> LocalBoxFuture<'a, Infallible>;

/// Takes the registrations of bots, to seat them.
pub trait Lobby {
    /// Whether it takes any registration.
    fn is_open(&self) -> bool {
        true
    }

    /// The network on which the bots that register can be reached.
    fn network(&self) -> Network {
        Network::default()
    }

    /// Takes a bot in. It may give a notice, for the bot's owner.
    fn join(&self, registration: Registration) -> Result<Option<String>, AddressTaken>;

    /// Notes why someone was turned away.
    fn refuse(&self, from: IpAddr, reason: &str);

    /// Notes why a message was refused, for a lobby that wants to quote the message.
    fn refuse_message(&self, from: IpAddr, reason: &str, _message: &[u8]) {
        self.refuse(from, reason);
    }

    /// Notes that this machine could not accept a connection.
    fn note_accept_error(&self, _error: io::Error) {}

    /// The bots that wait for a seat, the longest-waiting first.
    fn waiting(&self) -> Vec<SocketAddr>;
}

/// Serves connections side by side, so that a stalled one holds up no other.
pub async fn accept_each(
    listener: &impl Accept,
    serve: impl AsyncFn(TcpStream, IpAddr),
) -> Infallible {
    accept_each_noting_errors(listener, serve, drop).await
}

/// Like [`accept_each`]. `on_error` hears of each connection that this machine failed to accept.
pub async fn accept_each_noting_errors(
    listener: &impl Accept,
    serve: impl AsyncFn(TcpStream, IpAddr),
    on_error: impl Fn(io::Error),
) -> Infallible {
    /// Leaves most of the usual 1,024 file descriptors to the matches.
    const MAX_OPEN: usize = 256;
    let mut open = FuturesUnordered::new();
    loop {
        tokio::select! {
            accepted = listener.accept(), if open.len() < MAX_OPEN => match accepted {
                Ok((stream, peer)) => open.push(serve(stream, peer.ip().to_canonical())),
                // The caller has left already.
                Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
                Err(error) => {
                    tracing::warn!("cannot accept a connection: {error}");
                    on_error(error);
                    tokio::time::sleep(Duration::from_millis(100)).await;
                }
            },
            Some(()) = open.next() => {}
        }
    }
}
