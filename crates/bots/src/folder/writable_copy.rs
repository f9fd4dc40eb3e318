//! A writable copy of a cached bot, for one match outside the sandbox.
//!
//! Copies are kept and used again, with whatever the last match changed put right. So a large
//! model is copied once for each match that runs at a time, and not for every match.

use std::collections::{BTreeMap, btree_map};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use botyard_link::tree;
use walkdir::WalkDir;

use crate::cache::{self, CacheEntry, CacheSlot};
use crate::error::Result;
use crate::snapshot::{FileStat, build_record};

/// What each file's stat was when it had just been copied.
type FileStats = BTreeMap<String, FileStat>;

/// A copy of an entry in the cache, which nobody else uses while this lives.
pub struct WritableCopy {
    /// The slot's remark is its [`FileStats`] as JSON.
    slot: CacheSlot,
    _lock: File,
}

impl WritableCopy {
    /// Takes a copy that is not in use, and makes it the same as the original again.
    pub fn of(original: &CacheEntry) -> Result<Self> {
        let copy = Self::first_free(original).map_err(cache::fault)?;
        let json = copy.slot.remark().unwrap_or_default();
        let known: FileStats = serde_json::from_str(&json).unwrap_or_default();
        let stats = restore(&copy.folder(), &original.folder(), &known).map_err(cache::fault)?;
        if stats == known && !known.is_empty() {
            copy.slot.mark_used();
        } else {
            let json = serde_json::to_string(&stats).expect("stats are JSON");
            copy.slot.finish(json)?;
        }
        Ok(copy)
    }

    fn first_free(original: &CacheEntry) -> io::Result<Self> {
        let mut number = 0;
        loop {
            let name = cache::name("view", (original.id(), number));
            let slot = CacheSlot::lease(&name)?;
            if let Some(lock) = slot.try_lock()? {
                return Ok(Self { slot, _lock: lock });
            }
            number += 1;
        }
    }

    pub fn folder(&self) -> PathBuf {
        self.slot.folder()
    }

    /// Whether someone has deleted the copy from the cache. Its summary lies beside its files, so
    /// a bot that deletes its own files does not count.
    pub fn is_lost(&self) -> bool {
        !self.slot.is_finished()
    }
}

/// Makes `copy` the same as `original`, and gives the stats of its files.
fn restore(copy: &Path, original: &Path, known: &FileStats) -> io::Result<FileStats> {
    let mut stats = remove_changes(copy, original, known)?;
    copy_missing(copy, original, &mut stats)?;
    Ok(stats)
}

/// Removes what was added or changed, and gives the stats of the files that stay.
fn remove_changes(copy: &Path, original: &Path, known: &FileStats) -> io::Result<FileStats> {
    if !is_real_folder(copy) {
        tree::remove(copy)?;
    }
    let mut kept = FileStats::new();
    let mut folders = vec![PathBuf::new()];
    while let Some(folder) = folders.pop() {
        // The bot may have locked it.
        tree::make_folder(&copy.join(&folder))?;
        for found in fs::read_dir(copy.join(&folder))? {
            let found = found?;
            let path = folder.join(found.file_name());
            let metadata = found.path().symlink_metadata()?;
            let stat = FileStat::of(&found.path(), &metadata)?;
            let key = build_record::key(&path);
            if metadata.is_dir() && is_real_folder(&original.join(&path)) {
                folders.push(path);
            } else if known.get(&key) == Some(&stat) {
                kept.insert(key, stat);
            } else {
                tree::remove(&found.path())?;
            }
        }
    }
    Ok(kept)
}

/// Copies each file that `stats` lacks, and adds it there.
fn copy_missing(copy: &Path, original: &Path, stats: &mut FileStats) -> io::Result<()> {
    for entry in WalkDir::new(original).min_depth(1) {
        let entry = entry?;
        let path = entry.path().strip_prefix(original).expect("the walk stays inside");
        let target = copy.join(path);
        if entry.file_type().is_dir() {
            tree::make_folder(&target)?;
        } else if let btree_map::Entry::Vacant(missing) = stats.entry(build_record::key(path)) {
            tree::copy_entry(entry.path(), &target)?;
            missing.insert(FileStat::of(&target, &target.symlink_metadata()?)?);
        }
    }
    Ok(())
}

/// Whether this is a folder, and not a link to one.
fn is_real_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir())
}
