//! How much lies in a pipe.

use std::io;

use tokio::net::unix::pipe;

pub fn unread_bytes(pipe: &pipe::Sender) -> io::Result<u64> {
    Ok(rustix::io::ioctl_fionread(pipe)?)
}
