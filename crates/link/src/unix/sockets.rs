//! Opening a connection.

use std::io;
use std::net::SocketAddr;

use tokio::net::TcpStream;

/// Connects to the first of the addresses that answers.
pub async fn connect(addresses: &[SocketAddr]) -> io::Result<TcpStream> {
    TcpStream::connect(addresses).await
}
