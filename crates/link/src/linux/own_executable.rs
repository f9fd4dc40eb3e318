//! How Botyard starts another copy of itself.

use std::io;
use std::path::PathBuf;

/// A path to the running executable, which still works after a new build has replaced its file.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}
