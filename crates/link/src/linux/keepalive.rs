//! The socket options with which a connection ends when the machine at its other end is gone.

use std::io;
use std::time::Duration;

use rustix::net::sockopt;
use tokio::net::TcpStream;

/// Has the connection fail after ten seconds without a sign of the other machine. A laptop that is
/// shut says nothing. The kernels exchange these signs, and the program there sees none of them.
pub fn notice_vanished_peer(stream: &TcpStream) -> io::Result<()> {
    const BETWEEN_SIGNS: Duration = Duration::from_secs(2);
    const SILENT_MILLISECONDS: u32 = 10_000;
    sockopt::set_socket_keepalive(stream, true)?;
    sockopt::set_tcp_keepidle(stream, BETWEEN_SIGNS)?;
    sockopt::set_tcp_keepintvl(stream, BETWEEN_SIGNS)?;
    Ok(sockopt::set_tcp_user_timeout(stream, SILENT_MILLISECONDS)?)
}
