//! The single-threaded runtime that each match has to itself.

use std::io;

use tokio::runtime::{Builder, LocalOptions};

/// Runs a future on this thread. Tasks that it spawned end with it, and so do their processes.
pub fn block_on<T>(future: impl Future<Output = T>) -> io::Result<T> {
    let runtime = Builder::new_current_thread().enable_all().build_local(LocalOptions::default())?;
    Ok(runtime.block_on(future))
}
