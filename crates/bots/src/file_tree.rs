//! The files that were handed in, wherever they lie.

use std::io;
use std::path::Path;

/// A folder on the disk, or an archive in memory.
pub trait FileTree {
    /// Gives the paths of the files and links, without what lies in `node_modules`.
    fn paths(&self) -> Vec<&Path>;

    /// Reads a small file. A large one is an error.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;
}
