//! The pipes to a program's stdin and stdout.
//!
//! Only a named pipe can be waited for without a thread. The program gets an end that blocks, as
//! it expects.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, PipeReader, PipeWriter};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsHandle, IntoRawHandle, OwnedHandle};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;
use std::{process, ptr, thread};

use botyard_core::lock;
use tokio::net::windows::named_pipe::NamedPipeServer;
use windows_sys::Win32::Foundation::{GENERIC_READ, GENERIC_WRITE};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_FIRST_PIPE_INSTANCE, FILE_FLAG_OVERLAPPED, FILE_READ_ATTRIBUTES,
    FILE_WRITE_ATTRIBUTES, PIPE_ACCESS_DUPLEX,
};
use windows_sys::Win32::System::Pipes::{CreateNamedPipeW, PIPE_REJECT_REMOTE_CLIENTS};

use super::errors::own;

const BUFFER_BYTES: u32 = 64 << 10;
/// A program's answer can be here before the watching thread has woken up.
const TIME_TO_WAKE: Duration = Duration::from_millis(2);

/// Botyard's end of a program's stdin.
pub type RequestPipe = NamedPipeServer;
/// Botyard's end of a program's stdout.
pub type ReplyPipe = NamedPipeServer;

/// Gives Botyard's end, and the program's. Node.js sets the mode of its end.
pub fn request_pipe() -> io::Result<(RequestPipe, PipeReader)> {
    let (ours, theirs) = open(GENERIC_READ | FILE_WRITE_ATTRIBUTES)?;
    Ok((ours, theirs.into()))
}

/// Gives Botyard's end, and the program's.
pub fn reply_pipe() -> io::Result<(ReplyPipe, PipeWriter)> {
    let (ours, theirs) = open(GENERIC_WRITE | FILE_READ_ATTRIBUTES)?;
    Ok((ours, theirs.into()))
}

/// The pipe takes one client, so if anyone else has connected first, this fails.
fn open(programs_access: u32) -> io::Result<(NamedPipeServer, OwnedHandle)> {
    let random = RandomState::new().hash_one(());
    let name = format!(r"\\.\pipe\botyard-{}-{random:x}", process::id());
    let wide_name = Vec::from_iter(name.encode_utf16().chain([0]));
    // SAFETY: the name ends in a NUL, the attributes may be null, and the handle is new.
    let ours = unsafe {
        own(CreateNamedPipeW(
            wide_name.as_ptr(),
            PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
            PIPE_REJECT_REMOTE_CLIENTS,
            1,
            BUFFER_BYTES,
            BUFFER_BYTES,
            0,
            ptr::null(),
        ))
    }?;
    let theirs = File::options().access_mode(programs_access).open(name)?;
    // SAFETY: the handle is that of an overlapped pipe, and has no other owner.
    let ours = unsafe { NamedPipeServer::from_raw_handle(ours.into_raw_handle()) }?;
    Ok((ours, theirs.into()))
}

/// Tells whether a program has taken its first request out of the pipe.
///
/// The writing end cannot ask what lies unread, but flushing it blocks until nothing does.
#[derive(Default)]
pub struct ReadWatch(Option<Arc<Flush>>);

/// What the flushing thread shares with the watch.
#[derive(Default)]
struct Flush {
    /// Whether the pipe was emptied. It is `None` until that has happened, or the pipe has closed.
    outcome: Mutex<Option<bool>>,
    has_ended: Condvar,
}

impl ReadWatch {
    pub fn note_sent(&mut self, pipe: &RequestPipe, _bytes: usize) {
        if self.0.is_none() {
            // If this fails, the next request tries again.
            self.0 = start_flush(pipe).ok();
        }
    }

    pub fn has_been_read(&self, _pipe: &RequestPipe) -> bool {
        let Some(flush) = &self.0 else { return false };
        let is_pending = |outcome: &mut Option<bool>| outcome.is_none();
        let woken =
            flush.has_ended.wait_timeout_while(lock(&flush.outcome), TIME_TO_WAKE, is_pending);
        woken.is_ok_and(|(outcome, _)| *outcome == Some(true))
    }
}

fn start_flush(pipe: &RequestPipe) -> io::Result<Arc<Flush>> {
    let pipe = File::from(pipe.as_handle().try_clone_to_owned()?);
    let flush = Arc::<Flush>::default();
    let shared = Arc::clone(&flush);
    thread::Builder::new().spawn(move || {
        let was_emptied = pipe.sync_all().is_ok();
        *lock(&shared.outcome) = Some(was_emptied);
        shared.has_ended.notify_all();
    })?;
    Ok(flush)
}
