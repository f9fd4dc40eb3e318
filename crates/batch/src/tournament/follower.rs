//! Following a tournament's folder while another Botyard plays in it, or makes it anew.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use botyard_core::InputError;
use botyard_link::system::file_identity;
use botyard_results::{JOURNAL, Journal, Records, TOURNAMENT_REPLAYS};

use super::folder::MANIFEST;
use super::{MatchRecord, Results, read_manifest};

/// What a glance at a tournament's folder tells. While it is the same, so is what the folder holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FolderState {
    /// Whether a Botyard is playing in the folder, or getting its bots ready.
    pub is_in_use: bool,
    manifest: Option<FileStamp>,
    journal: Option<FileStamp>,
    replays: Option<FileStamp>,
}

/// What changes when a file is written or replaced.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct FileStamp {
    inode: u64,
    bytes: u64,
    modified: SystemTime,
}

/// A tournament's results, which are kept up to date by reading only the records that are new.
pub struct Follower {
    folder: PathBuf,
    read: Option<ReadSoFar>,
}

struct ReadSoFar {
    state: FolderState,
    records: Records,
    results: Results,
}

impl FolderState {
    pub fn of(folder: &Path) -> Self {
        // The lock is asked first, as all of a run's records are there once it is seen to be over.
        let journal = folder.join(JOURNAL);
        Self {
            is_in_use: File::open(&journal).is_ok_and(|file| Journal::is_locked(&file)),
            manifest: FileStamp::of(&folder.join(MANIFEST)),
            journal: FileStamp::of(&journal),
            replays: FileStamp::of(&folder.join(TOURNAMENT_REPLAYS)),
        }
    }

    pub fn has_tournament(&self) -> bool {
        self.manifest.is_some()
    }

    /// Whether a run has taken the folder, and has not begun to play.
    pub fn is_being_prepared(&self) -> bool {
        let has_results = self.journal.is_some_and(|journal| journal.bytes > 0);
        self.is_in_use && !self.has_tournament() && !has_results
    }

    /// Whether the folder has the same tournament as before, with or without more records.
    pub fn continues(&self, earlier: &Self) -> bool {
        let Some((now, before)) = self.journal.zip(earlier.journal) else { return false };
        let has_grown = now.inode == before.inode && now.bytes > before.bytes;
        self.manifest == earlier.manifest && (now == before || has_grown)
    }
}

impl FileStamp {
    fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        let modified = metadata.modified().ok()?;
        let inode = file_identity(path, &metadata).ok()?.inode;
        Some(Self { inode, bytes: metadata.len(), modified })
    }
}

impl Follower {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), read: None }
    }

    /// The results in the folder, which has just been seen in this state.
    pub fn results(&mut self, state: FolderState) -> Result<&Results, InputError> {
        let mut read = match self.read.take() {
            Some(read) if state.continues(&read.state) => ReadSoFar { state, ..read },
            _ => {
                let results = Results::new(read_manifest(&self.folder)?);
                ReadSoFar { state, records: Records::open(&self.folder)?, results }
            }
        };
        read.records.read_new(|record: MatchRecord| read.results.add(&record))?;
        Ok(&self.read.insert(read).results)
    }
}
