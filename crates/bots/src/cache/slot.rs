//! A named folder in the cache, whether or not it has been filled.

use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use botyard_link::{system, tree};

use super::lease::Lease;
use super::root::{fault, root};
use super::summary::{EntrySummary, FolderSize, SUMMARY_FILE};
use super::trim;
use crate::error::Result;
use crate::files;

/// A named place in the cache, which is not trimmed away while this lives.
pub struct CacheSlot {
    path: PathBuf,
    _lease: Lease,
}

impl CacheSlot {
    pub fn lease(name: &str) -> io::Result<Self> {
        let lease = Lease::take(name)?;
        let path = root()?.join(name);
        fs::create_dir_all(&path)?;
        Ok(Self { path, _lease: lease })
    }

    /// Gives the folder that holds the slot's files.
    pub fn folder(&self) -> PathBuf {
        self.path.join("content")
    }

    /// Locks the slot until the file is closed. Gives `None` if someone else has locked it.
    pub fn try_lock(&self) -> io::Result<Option<File>> {
        let file = self.open_lock()?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// Gives the remark that was kept with the folder when it was last filled.
    pub fn remark(&self) -> Option<String> {
        self.summary().map(|summary| summary.remark)
    }

    pub fn is_finished(&self) -> bool {
        self.summary_path().exists()
    }

    /// Records that the folder is filled, and makes room for it.
    pub fn finish(&self, remark: String) -> Result<()> {
        let size = FolderSize::measure(&self.folder()).map_err(fault)?;
        let id = RandomState::new().hash_one(());
        let summary = EntrySummary { size, id, remark };
        let json = serde_json::to_vec(&summary).expect("a summary is JSON");
        fs::write(self.summary_path(), json).map_err(fault)?;
        Ok(trim::after_adding(size.disk_bytes())?)
    }

    pub fn mark_used(&self) {
        // If this fails, the slot is only trimmed a little early.
        let _ = system::set_modified(&self.summary_path(), SystemTime::now());
    }

    /// Gives the slot's own folder, which holds its content, its summary and its lock.
    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Waits for the slot's lock, which holds until the file is closed.
    pub(super) fn lock(&self) -> io::Result<File> {
        let file = self.open_lock()?;
        file.lock()?;
        Ok(file)
    }

    pub(super) fn summary(&self) -> Option<EntrySummary> {
        EntrySummary::read(&self.path)
    }

    /// Gives the summary only if all the files that it counts are still there.
    pub(super) fn summary_if_whole(&self) -> Option<EntrySummary> {
        self.summary().filter(|summary| self.holds_at_least(summary.size))
    }

    /// A cleaner or a power cut may have taken some of the files. Python may add to them.
    pub(super) fn holds_at_least(&self, size: FolderSize) -> bool {
        let Ok(now) = FolderSize::measure(&self.folder()) else { return false };
        now.files >= size.files && now.bytes >= size.bytes
    }

    pub(super) fn remove_summary(&self) -> io::Result<()> {
        tree::remove(&self.summary_path())
    }

    pub(super) fn clear(&self) -> io::Result<()> {
        self.remove_summary()?;
        tree::remove(&self.folder())
    }

    fn summary_path(&self) -> PathBuf {
        self.path.join(SUMMARY_FILE)
    }

    fn open_lock(&self) -> io::Result<File> {
        files::open_lock(&self.path.join("lock"))
    }
}
