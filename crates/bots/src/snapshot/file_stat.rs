//! Telling that a file has not changed, without reading it.

use std::fs::Metadata;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use std::{fmt, io};

use botyard_link::system::{FileIdentity, file_identity};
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
    /// Completes the metadata that was read at this path.
    pub fn of(path: &Path, metadata: &Metadata) -> io::Result<Self> {
        let FileIdentity { inode, modified, changed, .. } = file_identity(path, metadata)?;
        Ok(Self { inode, bytes: metadata.len(), modified, changed })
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
