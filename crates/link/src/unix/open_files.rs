//! The limit on open files, of which each match needs a few dozen.

use std::io;
use std::sync::OnceLock;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// The most that the system allows unless it is configured otherwise.
const MOST_OPEN_FILES: u64 = if cfg!(target_os = "macos") { 10_240 } else { 1 << 20 };

/// The limit that Botyard was started with, if it has raised that.
static INHERITED: OnceLock<Rlimit> = OnceLock::new();

/// Raises this process's limit as far as the system lets it, which is all that Unix needs.
pub fn set_up_process() {
    let inherited = *INHERITED.get_or_init(|| getrlimit(Resource::Nofile));
    let most = inherited.maximum.unwrap_or(u64::MAX).min(MOST_OPEN_FILES);
    if open_file_limit() < most {
        // If this fails, the old limit holds, and an error says so when it is reached.
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(most), ..inherited });
    }
}

/// How many files this process may have open.
pub fn open_file_limit() -> u64 {
    getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX)
}

/// Puts the user's own limit back for a child, as a program that uses `select` relies on it.
pub fn restore_open_file_limit() -> io::Result<()> {
    if let Some(inherited) = INHERITED.get() {
        setrlimit(Resource::Nofile, *inherited)?;
    }
    Ok(())
}
