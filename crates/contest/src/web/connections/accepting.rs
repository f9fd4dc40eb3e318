//! Accepting connections. Its thread does nothing else, so however busy the server is, it notes
//! at once when a connection's first request begins to arrive.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;

use axum::serve::Listener;
use socket2::SockRef;
use tokio::net::TcpStream;
use tokio::task::yield_now;
use tokio::time::timeout;

use super::activity::{Connection, OpenConnections, SILENCE_LIMIT};
use super::serving::HttpServer;

const MOST_CONNECTIONS: u64 = 4096;
/// A connection may take a file for its upload too, and the matches need the rest.
const OPEN_FILES_PER_CONNECTION: u64 = 3;

/// Opens the server's port.
pub fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let listener = TcpListener::bind(address)?;
    // With the usual 128, a rush at the deadline would have some clients try again a second later.
    SockRef::from(&listener).listen(MOST_CONNECTIONS as i32)?;
    listener.set_nonblocking(true)?;
    Ok(listener)
}

/// Gives `server` each new connection, until its contest stops.
pub async fn accept_until_stopped(
    listener: TcpListener,
    server: Arc<HttpServer>,
) -> io::Result<()> {
    let mut listener = tokio::net::TcpListener::from_std(listener)?;
    let most = MOST_CONNECTIONS.min(botyard_link::open_file_limit() / OPEN_FILES_PER_CONNECTION);
    let mut open = OpenConnections::new(most as usize);
    let stop = &server.contest.stop;
    while let Some(accepted) = stop.run_until_cancelled(Listener::accept(&mut listener)).await {
        let (stream, peer) = accepted;
        tokio::spawn(hand_over(server.clone(), stream, peer, open.add()));
        // An evicted connection should close before the next one takes a file.
        yield_now().await;
    }
    Ok(())
}

/// Waits for a connection's first byte, and then has it served. An error only closes it.
async fn hand_over(
    server: Arc<HttpServer>,
    stream: TcpStream,
    peer: SocketAddr,
    connection: Arc<Connection>,
) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let mut byte = [0];
    let first_byte = timeout(SILENCE_LIMIT, stream.peek(&mut byte));
    if let Some(Ok(Ok(1))) = connection.eviction.run_until_cancelled(first_byte).await {
        let first_arrival = server.contest.deadline.arrival();
        server.serve(stream.into_std()?, peer, connection, first_arrival);
    }
    Ok(())
}
