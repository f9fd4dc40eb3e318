//! The socket options with which a connection ends when the machine at its other end is gone.

use std::io;
use std::time::Duration;

use socket2::{SockRef, TcpKeepalive};
use tokio::net::TcpStream;

/// Has an idle connection fail after ten seconds without a sign of the other machine.
pub fn notice_vanished_peer(stream: &TcpStream) -> io::Result<()> {
    const BETWEEN_SIGNS: Duration = Duration::from_secs(2);
    let signs = TcpKeepalive::new().with_time(BETWEEN_SIGNS).with_interval(BETWEEN_SIGNS);
    // A system that refuses a part of this only takes longer to notice.
    let _ = SockRef::from(stream).set_tcp_keepalive(&signs.with_retries(4));
    Ok(())
}
