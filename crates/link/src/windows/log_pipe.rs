//! The pipe to a program's stderr.
//!
//! It is polled. With a read always under way, as tokio has it, Botyard could not take all that was
//! printed up to a given moment, and lines would be filed under the wrong step.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::windows::io::AsRawHandle;
use std::ptr;
use std::time::Duration;

use windows_sys::Win32::System::Pipes::{CreatePipe, PeekNamedPipe};

use super::errors::{check, own};

const POLL: Duration = Duration::from_millis(5);

/// Botyard's end of a program's log.
pub struct LogPipe(PipeReader);

impl LogPipe {
    /// More than a step of the log keeps, so that printing does not wait for the next poll.
    pub const CAPACITY: usize = 256 << 10;

    /// Gives Botyard's end, and the program's.
    pub fn open() -> io::Result<(Self, PipeWriter)> {
        let mut reader = ptr::null_mut();
        let mut writer = ptr::null_mut();
        // SAFETY: it only writes to these two, which are new handles if it succeeds.
        unsafe {
            check(CreatePipe(&mut reader, &mut writer, ptr::null(), Self::CAPACITY as u32))?;
            Ok((Self(own(reader)?.into()), own(writer)?.into()))
        }
    }

    /// Reads without waiting.
    pub fn read_now(&self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.unread_bytes() {
            Ok(0) => Err(io::ErrorKind::WouldBlock.into()),
            Ok(_) => (&self.0).read(buffer),
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(0),
            Err(error) => Err(error),
        }
    }

    /// Repeats `read` until the pipe has something for it, or has closed.
    pub async fn when_readable(&self, read: impl Fn() -> io::Result<usize>) -> io::Result<usize> {
        // A program that never stops printing must not keep this thread from the other seats.
        tokio::task::yield_now().await;
        loop {
            match read() {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                outcome => return outcome,
            }
            tokio::time::sleep(POLL).await;
        }
    }

    fn unread_bytes(&self) -> io::Result<u32> {
        let pipe = self.0.as_raw_handle();
        let mut unread = 0;
        // SAFETY: it only writes to `unread`, as all other pointers are null.
        check(unsafe {
            PeekNamedPipe(pipe, ptr::null_mut(), 0, ptr::null_mut(), &mut unread, ptr::null_mut())
        })?;
        Ok(unread)
    }
}
