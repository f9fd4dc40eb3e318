//! Finding out whether a bot is there, without a connection that it could take for a mistake.

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::net::{self, SocketAddr};
use std::sync::Mutex;
use std::time::Duration;

use botyard_core::lock;
use tokio::net::TcpStream;

use crate::{NoReply, notice_vanished_peer, platform};

/// This leaves time to send a lost packet again.
const TIME_TO_CONNECT: Duration = Duration::from_secs(2);

/// Connections that were opened before their requests, by address. Each later carries its bot's
/// next request, as a simple bot may fail on a connection that closes empty. They belong to no
/// runtime, so any thread can take them.
#[derive(Debug, Default)]
pub struct EarlyConnections(Mutex<HashMap<SocketAddr, net::TcpStream>>);

impl EarlyConnections {
    /// Opens a connection to a bot, unless one is open.
    pub async fn open(&self, address: SocketAddr) -> Result<(), NoReply> {
        if self.is_open(address) == Some(true) {
            return Ok(());
        }
        let in_time = tokio::time::timeout(TIME_TO_CONNECT, platform::connect(&[address])).await;
        let connected = in_time.map_err(|_| NoReply::Late(TIME_TO_CONNECT))?;
        let stream = connected.map_err(|error| NoReply::from_dialling(address, error))?;
        let stream = notice_vanished_peer(&stream).and_then(|()| stream.into_std());
        lock(&self.0).insert(address, stream.map_err(NoReply::Machine)?);
        Ok(())
    }

    /// Whether the bot has kept its end of the connection open; `None` if there is none.
    pub fn is_open(&self, address: SocketAddr) -> Option<bool> {
        lock(&self.0).get(&address).map(is_idle)
    }

    pub fn close(&self, address: SocketAddr) {
        lock(&self.0).remove(&address);
    }

    /// Takes the early connection to one of the addresses if it is still open, or opens another.
    pub(crate) async fn connect(&self, addresses: &[SocketAddr]) -> io::Result<TcpStream> {
        let early = addresses.iter().find_map(|address| lock(&self.0).remove(address));
        match early.filter(is_idle) {
            Some(stream) => TcpStream::from_std(stream),
            None => platform::connect(addresses).await,
        }
    }
}

/// Whether nothing has come over the connection, not even its end.
fn is_idle(stream: &net::TcpStream) -> bool {
    stream.peek(&mut [0]).is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
}
