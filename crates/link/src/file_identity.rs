//! What tells one file from another, and from its own earlier state.

/// What the file system says of a file, beyond what all systems have in common.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FileIdentity {
    pub device: u64,
    /// The file's number on its device.
    pub inode: u64,
    /// When the contents were last written, in nanoseconds since 1970. A program can set this.
    pub modified: i64,
    /// When anything about the file last changed, in nanoseconds since 1970.
    pub changed: i64,
}

impl FileIdentity {
    pub fn is_same_file(self, other: Self) -> bool {
        (self.device, self.inode) == (other.device, other.inode)
    }
}
