//! Telling that a file has not changed, without reading it.

use std::fmt;
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

const NANOS_PER_SECOND: i64 = 1_000_000_000;

/// What the file system says of a file. No program can change a file and keep this the same, as
/// the kernel alone sets the time of the last change.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FileStat {
    inode: u64,
    pub bytes: u64,
    /// The file's `mtime`, in nanoseconds since 1970.
    modified: i64,
    /// The file's `ctime`, in nanoseconds since 1970.
    changed: i64,
}

impl FileStat {
    pub fn of(metadata: &Metadata) -> Self {
        Self {
            inode: metadata.ino(),
            bytes: metadata.len(),
            modified: to_nanos(metadata.mtime(), metadata.mtime_nsec()),
            changed: to_nanos(metadata.ctime(), metadata.ctime_nsec()),
        }
    }

    /// Gives when the file was last written, renamed or given another time.
    pub fn changed(self) -> SystemTime {
        UNIX_EPOCH + Duration::from_nanos(self.changed.max(0) as u64)
    }

    /// A file that has only just changed could change again within one tick of its clock.
    pub fn is_reliable_at(self, now: SystemTime) -> bool {
        let has_fine_clock = self.changed % NANOS_PER_SECOND != 0;
        let tick = Duration::from_millis(if has_fine_clock { 20 } else { 2000 });
        self.changed() + tick < now
    }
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

fn to_nanos(seconds: i64, nanos: i64) -> i64 {
    seconds.saturating_mul(NANOS_PER_SECOND).saturating_add(nanos)
}
