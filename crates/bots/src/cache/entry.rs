//! One folder in the cache: made once, by whichever thread or process needs it first.

use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fmt, io};

use botyard_link::tree;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::lease::Lease;
use super::{fault, trim};
use crate::error::Result;

pub(super) const SUMMARY: &str = "summary";

/// How much a folder holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FolderSize {
    /// Folders and links too.
    pub files: u64,
    pub bytes: u64,
}

impl FolderSize {
    fn measure(folder: &Path) -> io::Result<Self> {
        let mut extent = Self::default();
        for entry in WalkDir::new(folder) {
            let entry = entry?;
            extent.files += 1;
            if entry.file_type().is_file() {
                extent.bytes += entry.metadata()?.len();
            }
        }
        Ok(extent)
    }

    /// What it takes on a disk or in memory, where each file is rounded up to whole pages.
    pub fn room(self) -> u64 {
        self.bytes + self.files * 4096
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct EntrySummary {
    pub extent: FolderSize,
    /// Tells it from an entry of the same name that was made after it was deleted.
    id: u64,
    note: String,
}

impl EntrySummary {
    pub fn read(entry: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(entry.join(SUMMARY)).ok()?).ok()
    }
}

/// A named place in the cache, which is not trimmed away while this lives.
pub struct CacheSlot {
    path: PathBuf,
    _lease: Lease,
}

impl CacheSlot {
    pub fn lease(name: &str) -> io::Result<Self> {
        let lease = Lease::take(name)?;
        let path = super::root()?.join(name);
        fs::create_dir_all(&path)?;
        Ok(Self { path, _lease: lease })
    }

    pub fn folder(&self) -> PathBuf {
        self.path.join("content")
    }

    /// `None` if someone else has it.
    pub fn try_lock(&self) -> io::Result<Option<File>> {
        let file = self.open_lock()?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    fn open_lock(&self) -> io::Result<File> {
        File::options().append(true).create(true).open(self.path.join("lock"))
    }

    /// What was kept with the folder when it was last filled.
    pub fn note(&self) -> Option<String> {
        EntrySummary::read(&self.path).map(|summary| summary.note)
    }

    pub fn is_finished(&self) -> bool {
        self.path.join(SUMMARY).exists()
    }

    /// Records that the folder is filled, and makes room for it.
    pub fn finish(&self, note: String) -> Result<()> {
        let extent = FolderSize::measure(&self.folder()).map_err(fault)?;
        let summary = EntrySummary { extent, id: RandomState::new().hash_one(()), note };
        let json = serde_json::to_vec(&summary).expect("a summary is JSON");
        fs::write(self.path.join(SUMMARY), json).map_err(fault)?;
        Ok(trim::after_adding(extent.room())?)
    }

    pub fn mark_used(&self) {
        // Without this it is only trimmed a little early.
        let summary = File::options().append(true).open(self.path.join(SUMMARY));
        let _ = summary.and_then(|file| file.set_modified(SystemTime::now()));
    }

    fn clear(&self) -> io::Result<()> {
        tree::remove(&self.path.join(SUMMARY))?;
        tree::remove(&self.folder())
    }

    /// A cleaner or a power cut may have taken some of the files. Python may add to them.
    fn holds(&self, extent: FolderSize) -> bool {
        let now = FolderSize::measure(&self.folder());
        now.is_ok_and(|now| now.files >= extent.files && now.bytes >= extent.bytes)
    }

    fn whole_summary(&self) -> Option<EntrySummary> {
        EntrySummary::read(&self.path).filter(|summary| self.holds(summary.extent))
    }
}

/// A folder in the cache that has been filled.
pub struct CacheEntry {
    slot: CacheSlot,
    summary: EntrySummary,
}

impl CacheEntry {
    /// `make` fills an empty folder, and gives a note to keep with it.
    pub fn get_or_make(name: &str, make: impl FnOnce(&Path) -> Result<String>) -> Result<Self> {
        let slot = CacheSlot::lease(name).map_err(fault)?;
        if let Some(summary) = slot.whole_summary() {
            slot.mark_used();
            return Ok(Self { slot, summary });
        }
        trim::limit()?;
        let lock = slot.open_lock().map_err(fault)?;
        lock.lock().map_err(fault)?;
        if slot.whole_summary().is_none() {
            fill(&slot, make)?;
        }
        let summary = EntrySummary::read(&slot.path).ok_or(crate::MachineFault::CacheLost)?;
        Ok(Self { slot, summary })
    }

    pub fn folder(&self) -> PathBuf {
        self.slot.folder()
    }

    pub fn note(&self) -> &str {
        &self.summary.note
    }

    pub fn extent(&self) -> FolderSize {
        self.summary.extent
    }

    /// No other entry has it, not even this one made again.
    pub fn id(&self) -> u64 {
        self.summary.id
    }

    /// A quick look at whether it has been deleted.
    pub fn is_present(&self) -> bool {
        self.has_own_summary() && self.folder().is_dir()
    }

    fn has_own_summary(&self) -> bool {
        EntrySummary::read(&self.slot.path).is_some_and(|now| now.id == self.id())
    }

    pub fn is_whole(&self) -> bool {
        self.is_present() && self.slot.holds(self.extent())
    }

    /// It is made again when it is next needed.
    pub fn discard(&self) {
        // Someone may have made it again already.
        if self.has_own_summary() {
            // If this fails, the next look at it finds the same fault.
            let _ = tree::remove(&self.slot.path.join(SUMMARY));
        }
    }
}

impl fmt::Debug for CacheEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.slot.path.fmt(f)
    }
}

fn fill(slot: &CacheSlot, make: impl FnOnce(&Path) -> Result<String>) -> Result<()> {
    let folder = slot.folder();
    slot.clear().and_then(|()| tree::make_folder(&folder)).map_err(fault)?;
    // It goes when anyone deletes the cache, and then so may whatever `make` was working on.
    let marker = tempfile::NamedTempFile::new_in(&slot.path).map_err(fault)?;
    let mut outcome = make(&folder);
    if !marker.path().exists() {
        outcome = Err(crate::MachineFault::CacheLost.into());
    }
    let outcome = outcome.and_then(|note| slot.finish(note));
    if outcome.is_err() {
        if super::is_disk_full() {
            trim::down_to(0);
        }
        // What stays has no summary, so it is trimmed.
        let _ = slot.clear();
    }
    outcome
}
