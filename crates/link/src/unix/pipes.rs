//! The pipes to a program's stdin, stdout and stderr.

use std::io::{self, PipeReader, PipeWriter};

use rustix::fs::{Mode, fchmod};
use tokio::net::unix::pipe;

use crate::platform::unread_bytes;

/// Botyard's end of a program's stdin.
pub type RequestPipe = pipe::Sender;
/// Botyard's end of a program's stdout.
pub type ReplyPipe = pipe::Receiver;

/// Gives Botyard's end, and the program's.
pub fn request_pipe() -> io::Result<(RequestPipe, PipeReader)> {
    let (reader, writer) = open()?;
    Ok((pipe::Sender::from_owned_fd(writer.into())?, reader))
}

/// Gives Botyard's end, and the program's.
pub fn reply_pipe() -> io::Result<(ReplyPipe, PipeWriter)> {
    let (reader, writer) = open()?;
    Ok((pipe::Receiver::from_owned_fd(reader.into())?, writer))
}

/// Makes a pipe that a sandbox's own user can open again by name, as `/dev/stdin` or `/dev/stderr`.
/// Nobody else gains by that, as only a process's owner can reach its descriptors.
fn open() -> io::Result<(PipeReader, PipeWriter)> {
    let (reader, writer) = io::pipe()?;
    // Systems whose pipes have no mode need none.
    let _ = fchmod(&reader, Mode::from_raw_mode(0o666));
    Ok((reader, writer))
}

/// Tells whether a program has taken any of its input out of the pipe.
#[derive(Default)]
pub struct ReadWatch {
    bytes_sent: u64,
}

impl ReadWatch {
    pub fn note_sent(&mut self, _pipe: &RequestPipe, bytes: usize) {
        self.bytes_sent += bytes as u64;
    }

    pub fn has_been_read(&self, pipe: &RequestPipe) -> bool {
        unread_bytes(pipe).is_ok_and(|unread| unread < self.bytes_sent)
    }
}

/// Botyard's end of a program's log.
pub struct LogPipe(pipe::Receiver);

impl LogPipe {
    /// All that a pipe holds by default.
    pub const CAPACITY: usize = 64 << 10;

    /// Gives Botyard's end, and the program's.
    pub fn open() -> io::Result<(Self, PipeWriter)> {
        let (reader, writer) = reply_pipe()?;
        Ok((Self(reader), writer))
    }

    /// Reads without waiting. It asks the kernel, as tokio may not know yet that there is more.
    pub fn read_now(&self, buffer: &mut [u8]) -> io::Result<usize> {
        Ok(rustix::io::read(&self.0, buffer)?)
    }

    /// Repeats `read` until the pipe has something for it, or has closed.
    pub async fn when_readable(&self, read: impl Fn() -> io::Result<usize>) -> io::Result<usize> {
        loop {
            self.0.readable().await?;
            match self.0.try_io(&read) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                outcome => return outcome,
            }
        }
    }
}
