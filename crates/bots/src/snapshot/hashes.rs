//! Hashing files, without reading again those that have not changed.

use std::collections::HashMap;
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use std::{fmt, io};

use serde::{Deserialize, Serialize};

use super::Item;
use crate::error::Result;
use crate::{MachineFault, PrepareError, cache, files};

/// Up to these, hashing is as quick as looking the hashes up.
const FEW_FILES: usize = 16;
const FEW_BYTES: u64 = 256 << 10;

/// What the file system says of a file. No program can change a file and keep its stamp, as the
/// kernel alone sets the time of the last change.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FileStat {
    inode: u64,
    pub bytes: u64,
    /// In nanoseconds since 1970.
    modified: i64,
    changed: i64,
}

/// The names of cache entries are hashes of this text, so it must stay as it is.
impl fmt::Debug for FileStat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stamp")
            .field("inode", &self.inode)
            .field("bytes", &self.bytes)
            .field("modified", &self.modified)
            .field("changed", &self.changed)
            .finish()
    }
}

impl FileStat {
    pub fn of(metadata: &Metadata) -> Self {
        let nanos = |seconds: i64, rest| seconds.saturating_mul(1_000_000_000).saturating_add(rest);
        Self {
            inode: metadata.ino(),
            bytes: metadata.len(),
            modified: nanos(metadata.mtime(), metadata.mtime_nsec()),
            changed: nanos(metadata.ctime(), metadata.ctime_nsec()),
        }
    }

    /// When it was last written, renamed or given another time.
    pub fn changed(self) -> SystemTime {
        UNIX_EPOCH + Duration::from_nanos(self.changed.max(0) as u64)
    }

    /// A file that has only just changed could change again within one tick of its clock.
    fn is_reliable_at(self, now: SystemTime) -> bool {
        let has_fine_clock = self.changed % 1_000_000_000 != 0;
        let tick = Duration::from_millis(if has_fine_clock { 20 } else { 2000 });
        self.changed() + tick < now
    }
}

/// The hash of each file, in order. They are remembered under `note`.
pub(super) fn of_files(files: &[&Item], note: &str) -> Result<Vec<String>> {
    let bytes: u64 = files.iter().map(|file| file.stat.bytes).sum();
    if files.len() <= FEW_FILES && bytes <= FEW_BYTES {
        return files.iter().map(|file| hash(&file.origin)).collect();
    }
    let known: Vec<(FileStat, String)> = cache::read_note(note).unwrap_or_default();
    let known = HashMap::<_, _>::from_iter(known);
    let now = SystemTime::now();
    let mut hashes = Vec::new();
    for file in files {
        hashes.push(match known.get(&file.stat) {
            Some(hash) => hash.clone(),
            None => hash(&file.origin)?,
        });
    }
    let stats = files.iter().map(|file| file.stat);
    let reliable = Vec::from_iter(stats.zip(&hashes).filter(|pair| pair.0.is_reliable_at(now)));
    if reliable.iter().any(|(stat, _)| !known.contains_key(stat)) {
        cache::write_note(note, &reliable);
    }
    Ok(hashes)
}

fn hash(file: &Path) -> Result<String> {
    files::hash(file).map_err(|error| listed_but_unreadable(file, &error))
}

/// A file that was there a moment ago is being edited, which is no fault of the bot's.
pub(super) fn listed_but_unreadable(file: &Path, error: &io::Error) -> PrepareError {
    match error.kind() {
        io::ErrorKind::NotFound => MachineFault::Changed(file.display().to_string()).into(),
        _ => PrepareError::reading(file.display(), error),
    }
}
