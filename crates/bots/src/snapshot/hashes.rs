//! Hashing files, without reading again those that have not changed.

use std::collections::HashMap;
use std::io;
use std::path::Path;
use std::time::SystemTime;

use super::file_stat::FileStat;
use super::item::Item;
use crate::error::Result;
use crate::{MachineFault, PrepareError, cache, files};

/// Up to this many files and bytes, hashing is as quick as looking the hashes up.
const FEW_FILES: usize = 16;
const FEW_BYTES: u64 = 256 << 10;

/// Gives the hash of each file, in order. The cache remembers them in the note `note_name`.
pub fn of_files(files: &[&Item], note_name: &str) -> Result<Vec<String>> {
    let bytes: u64 = files.iter().map(|file| file.stat.bytes).sum();
    if files.len() <= FEW_FILES && bytes <= FEW_BYTES {
        return files.iter().map(|file| hash(&file.origin)).collect();
    }
    let known: Vec<(FileStat, String)> = cache::read_note(note_name).unwrap_or_default();
    let known: HashMap<FileStat, String> = known.into_iter().collect();
    let now = SystemTime::now();
    let mut hashes = Vec::new();
    for file in files {
        let file_hash = match known.get(&file.stat) {
            Some(known_hash) => known_hash.clone(),
            None => hash(&file.origin)?,
        };
        hashes.push(file_hash);
    }

    let stats = files.iter().map(|file| file.stat);
    let reliable = Vec::from_iter(stats.zip(&hashes).filter(|(stat, _)| stat.is_reliable_at(now)));
    if reliable.iter().any(|(stat, _)| !known.contains_key(stat)) {
        cache::write_note(note_name, &reliable);
    }
    Ok(hashes)
}

fn hash(file: &Path) -> Result<String> {
    files::hash(file).map_err(|error| listed_but_unreadable(file, &error))
}

/// A file that was there a moment ago is being edited, which is no fault of the bot's.
pub fn listed_but_unreadable(file: &Path, error: &io::Error) -> PrepareError {
    match error.kind() {
        io::ErrorKind::NotFound => MachineFault::Changed(file.display().to_string()).into(),
        _ => PrepareError::reading(file.display(), error),
    }
}
