//! The processes that use the cache, and the entries that they have leased.
//!
//! Each process has a folder, which it keeps locked, with an empty file for each lease. A thousand
//! leases thus take one descriptor, and those of a process that was killed end with it.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::Path;

use botyard_link::tree;

pub const USERS_FOLDER: &str = "users";
pub const LOCK_FILE: &str = "lock";

/// Gives the names of the entries that running processes use, and removes what dead ones have left.
pub fn leased_entries(root: &Path) -> io::Result<HashSet<String>> {
    let mut names = HashSet::new();
    for folder in fs::read_dir(root.join(USERS_FOLDER))? {
        let folder = folder?.path();
        if !is_owner_running(&folder) {
            // What stays is tried again next time.
            let _ = tree::remove(&folder);
            continue;
        }
        for marker in fs::read_dir(&folder)? {
            let file_name = marker?.file_name();
            if let Some((entry, _)) = file_name.to_string_lossy().split_once('.') {
                names.insert(entry.to_owned());
            }
        }
    }
    Ok(names)
}

fn is_owner_running(folder: &Path) -> bool {
    match File::open(folder.join(LOCK_FILE)) {
        Ok(file) => file.try_lock().is_err(),
        Err(error) => error.kind() != io::ErrorKind::NotFound,
    }
}
