//! The socket option that turns off delayed acknowledgements.

use std::io;

use tokio::net::TcpStream;

/// Has the kernel acknowledge what arrives next without its usual delay of 40 ms.
///
/// Python's and Java's servers hold a reply's body back until its head is acknowledged. The kernel
/// goes back to delaying with every write.
pub fn acknowledge_at_once(stream: &TcpStream) -> io::Result<()> {
    stream.set_quickack(true)
}
