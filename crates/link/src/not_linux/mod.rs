//! What macOS and Windows have in the place of the things that only Linux has.

mod keepalive;
mod no_sandbox;

pub use std::env::current_exe as own_executable;
use std::io;
use std::path::Path;

pub use keepalive::notice_vanished_peer;
pub use no_sandbox::{Opened, SocketBroker, offers, refuse_sandbox, shows};

use crate::platform::ProcessTree;

/// Gives no cores, as a program does not inherit the pinning of the thread that starts it.
pub fn allowed_cores() -> Vec<usize> {
    Vec::new()
}

pub fn pin_to_cores(_cores: impl IntoIterator<Item = usize>) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Only Linux's C library has to be told this.
pub fn return_large_blocks_at_once() {}

pub fn is_mounted_noexec(_path: &Path) -> bool {
    false
}

/// A socket that listens. None is ever found, so a bot at a URL is timed by real time.
pub enum Listener {}

impl Listener {
    pub fn holder(&self) -> Option<ProcessTree> {
        match *self {}
    }
}

pub fn listener_at(_port: u16) -> Option<Listener> {
    None
}
