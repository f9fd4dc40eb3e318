//! One folder in the cache: made once, by whichever thread or process needs it first.

use std::fmt;
use std::path::{Path, PathBuf};

use botyard_link::tree;
use tempfile::NamedTempFile;

use super::root::{fault, is_disk_full};
use super::slot::CacheSlot;
use super::summary::EntrySummary;
use super::trim;
use crate::MachineFault;
use crate::error::Result;

/// A folder in the cache that has been filled.
pub struct CacheEntry {
    slot: CacheSlot,
    summary: EntrySummary,
}

impl CacheEntry {
    /// Finds the entry of this name. If there is none, `make` fills an empty folder, and gives a
    /// remark to keep with it.
    pub fn get_or_make(name: &str, make: impl FnOnce(&Path) -> Result<String>) -> Result<Self> {
        let slot = CacheSlot::lease(name).map_err(fault)?;
        if let Some(summary) = slot.summary_if_whole() {
            slot.mark_used();
            return Ok(Self { slot, summary });
        }
        // A limit that cannot be read should show before the work, and not after it.
        trim::size_limit()?;
        let _lock = slot.lock().map_err(fault)?;
        if slot.summary_if_whole().is_none() {
            fill(&slot, make)?;
        }
        let summary = slot.summary().ok_or(MachineFault::CacheLost)?;
        Ok(Self { slot, summary })
    }

    pub fn folder(&self) -> PathBuf {
        self.slot.folder()
    }

    /// Gives the text that the entry's maker has kept with it.
    pub fn remark(&self) -> &str {
        &self.summary.remark
    }

    /// Gives the space that the entry's files take on a disk or in memory.
    pub fn disk_bytes(&self) -> u64 {
        self.summary.size.disk_bytes()
    }

    /// Gives a number that no other entry has, not even this one made again.
    pub fn id(&self) -> u64 {
        self.summary.id
    }

    /// Checks quickly that the entry has not been deleted.
    pub fn is_present(&self) -> bool {
        self.has_own_summary() && self.folder().is_dir()
    }

    /// Checks that none of the entry's files has been deleted.
    pub fn is_whole(&self) -> bool {
        self.is_present() && self.slot.holds_at_least(self.summary.size)
    }

    /// Has the entry made again when it is next needed.
    pub fn discard(&self) {
        // Someone may have made it again already.
        if self.has_own_summary() {
            // If this fails, the next check finds the same fault.
            let _ = self.slot.remove_summary();
        }
    }

    fn has_own_summary(&self) -> bool {
        self.slot.summary().is_some_and(|stored| stored.id == self.id())
    }
}

impl fmt::Debug for CacheEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.slot.path().fmt(f)
    }
}

fn fill(slot: &CacheSlot, make: impl FnOnce(&Path) -> Result<String>) -> Result<()> {
    let folder = slot.folder();
    slot.clear().map_err(fault)?;
    tree::make_folder(&folder).map_err(fault)?;
    // It goes when anyone deletes the cache, and then so may whatever `make` was working on.
    let marker = NamedTempFile::new_in(slot.path()).map_err(fault)?;
    let made = make(&folder);
    let outcome = if marker.path().exists() {
        made.and_then(|remark| slot.finish(remark))
    } else {
        Err(MachineFault::CacheLost.into())
    };
    if outcome.is_err() {
        if is_disk_full() {
            trim::down_to(0);
        }
        // What stays has no summary, so it is trimmed.
        let _ = slot.clear();
    }
    outcome
}
