//! Reading `/proc`, whose processes may end at any moment.

use std::path::{Path, PathBuf};
use std::str::SplitWhitespace;
use std::{fs, io};

use rustix::io::Errno;

/// Reads a file in `/proc`. The file of a process that has just ended reads as empty.
pub fn read_proc_file(path: &Path) -> io::Result<String> {
    match fs::read(path) {
        Ok(bytes) => Ok(String::from_utf8_lossy(&bytes).into_owned()),
        Err(error) => match Errno::from_io_error(&error) {
            Some(Errno::NOENT | Errno::SRCH) => Ok(String::new()),
            _ => Err(error),
        },
    }
}

/// The processes, threads or descriptors in a folder, each with its number and its path.
pub fn numbered_entries(folder: impl AsRef<Path>) -> impl Iterator<Item = (u32, PathBuf)> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| Some((entry.file_name().to_str()?.parse().ok()?, entry.path())))
}

/// The fields of a `stat` file from the state on. The name before them may hold anything.
pub fn fields_after_name(stat: &str) -> SplitWhitespace<'_> {
    stat.rsplit(')').next().unwrap_or_default().split_whitespace()
}
