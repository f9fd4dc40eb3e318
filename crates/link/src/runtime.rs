//! The single-threaded runtime that each match has to itself.

use std::io;

use tokio::runtime::{Builder, LocalOptions};
use tokio::task::LocalSet;

/// Runs a future on this thread. Tasks that it spawned end with it, and so do their processes.
pub fn block_on<T>(future: impl Future<Output = T>) -> io::Result<T> {
    let runtime = Builder::new_current_thread().enable_all().build_local(LocalOptions::default())?;
    Ok(runtime.block_on(future))
}

/// Like [`block_on`], for a future that goes through many matches, each in a [`LocalSet`] whose
/// tasks end with it. Under [`block_on`], the runtime would take those tasks and keep them.
pub fn block_on_many_matches<T>(future: impl Future<Output = T>) -> io::Result<T> {
    let runtime = Builder::new_current_thread().enable_all().build()?;
    Ok(LocalSet::new().block_on(&runtime, future))
}
