//! Where a lobby's connections come from.

use std::io;
use std::net::SocketAddr;

use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Mutex, mpsc};

/// A source of connections.
pub trait Accept {
    /// Waits for the next connection. No connection is lost if the future is dropped.
    fn accept(&self) -> impl Future<Output = io::Result<(TcpStream, SocketAddr)>>;
}

impl Accept for TcpListener {
    fn accept(&self) -> impl Future<Output = io::Result<(TcpStream, SocketAddr)>> {
        Self::accept(self)
    }
}

/// A connection on its way to another thread, with the address that it came from.
pub type PassedConnection = (std::net::TcpStream, SocketAddr);

/// Those who call at a lobby's port.
pub enum Callers {
    /// The lobby has the port to itself.
    Direct(TcpListener),
    /// Another thread has the port, and passes on the connections that are for the lobby.
    Passed(Mutex<mpsc::Receiver<PassedConnection>>),
}

impl Accept for Callers {
    async fn accept(&self) -> io::Result<(TcpStream, SocketAddr)> {
        match self {
            Self::Direct(listener) => listener.accept().await,
            Self::Passed(connections) => {
                let next = connections.lock().await.recv().await;
                let (stream, peer) = next.ok_or(io::ErrorKind::NotConnected)?;
                Ok((TcpStream::from_std(stream)?, peer))
            }
        }
    }
}
