//! The file that marks an entry of the cache as complete, and says how much it holds.

use std::path::Path;
use std::{fs, io};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

pub const SUMMARY_FILE: &str = "summary";
const PAGE_BYTES: u64 = 4096;

/// How much a folder holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FolderSize {
    /// The number of files, folders and links.
    pub files: u64,
    pub bytes: u64,
}

impl FolderSize {
    pub fn measure(folder: &Path) -> io::Result<Self> {
        let mut size = Self::default();
        for entry in WalkDir::new(folder) {
            let entry = entry?;
            size.files += 1;
            if entry.file_type().is_file() {
                size.bytes += entry.metadata()?.len();
            }
        }
        Ok(size)
    }

    /// Gives the space that the folder takes, where each file is rounded up to whole pages.
    pub fn disk_bytes(self) -> u64 {
        self.bytes + self.files * PAGE_BYTES
    }
}

/// What is stored beside the files of a complete entry.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct EntrySummary {
    #[serde(rename = "extent")]
    pub size: FolderSize,
    /// A random number, which tells the entry from an earlier one of the same name.
    pub id: u64,
    /// A text that the entry's maker wants to keep with it, such as a build's output.
    #[serde(rename = "note")]
    pub remark: String,
}

impl EntrySummary {
    /// Gives `None` for an entry that is not complete.
    pub fn read(entry: &Path) -> Option<Self> {
        let json = fs::read(entry.join(SUMMARY_FILE)).ok()?;
        serde_json::from_slice(&json).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_summary_keeps_its_stored_form() {
        let json = r#"{"extent":{"files":2,"bytes":5},"id":7,"note":"built"}"#;
        let summary: EntrySummary = serde_json::from_str(json).unwrap();
        assert_eq!(serde_json::to_string(&summary).unwrap(), json);
    }
}
