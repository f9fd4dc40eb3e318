//! Plain sockets on the loopback interface.

use std::io::{self, ErrorKind, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};

use tokio::net::TcpSocket;

use super::waiting::LONG_WAIT;

/// A port that refuses connections. It stays bound, so that no other test can be given it.
pub struct ClosedPort {
    pub address: SocketAddr,
    _socket: TcpSocket,
}

impl ClosedPort {
    pub fn new() -> Self {
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind((Ipv4Addr::LOCALHOST, 0).into()).unwrap();
        let address = socket.local_addr().unwrap();
        Self { address, _socket: socket }
    }
}

/// Sends a request, and gives all that comes back until the other end closes.
pub fn exchange(mut stream: TcpStream, request: &str) -> String {
    stream.set_read_timeout(Some(LONG_WAIT)).unwrap();
    stream.write_all(request.as_bytes()).unwrap();
    io::read_to_string(stream).unwrap()
}

#[track_caller]
pub fn assert_never_dialled(listener: &TcpListener) {
    listener.set_nonblocking(true).unwrap();
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}
