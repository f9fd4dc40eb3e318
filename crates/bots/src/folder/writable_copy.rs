//! A writable copy of a stored bot, for one match outside the sandbox.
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

/// What each file's stamp was when it had just been copied.
type FileStats = BTreeMap<String, FileStat>;

pub struct WritableCopy {
    slot: CacheSlot,
    _lock: File,
}

impl WritableCopy {
    pub fn of(original: &CacheEntry) -> Result<Self> {
        let view = Self::first_free(original).map_err(cache::fault)?;
        let note = view.slot.note();
        let known: FileStats =
            note.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default();
        let folder = view.folder();
        let mut stats =
            remove_changes(&folder, &original.folder(), &known).map_err(cache::fault)?;
        copy_missing(&original.folder(), &folder, &mut stats).map_err(cache::fault)?;
        if stats == known && !known.is_empty() {
            view.slot.mark_used();
        } else {
            view.slot.finish(serde_json::to_string(&stats).expect("stamps are JSON"))?;
        }
        Ok(view)
    }

    fn first_free(original: &CacheEntry) -> io::Result<Self> {
        let mut number = 0;
        loop {
            let slot = CacheSlot::lease(&cache::name("view", (original.id(), number)))?;
            if let Some(lock) = slot.try_lock()? {
                return Ok(Self { slot, _lock: lock });
            }
            number += 1;
        }
    }

    pub fn folder(&self) -> PathBuf {
        self.slot.folder()
    }

    /// The summary lies beside the copy, so a bot that deletes its own files does not trip this.
    pub fn is_lost(&self) -> bool {
        !self.slot.is_finished()
    }
}

/// Gives the stamps of the files that stay.
fn remove_changes(view: &Path, original: &Path, known: &FileStats) -> io::Result<FileStats> {
    let mut kept = FileStats::new();
    let mut folders = vec![PathBuf::new()];
    if !view.symlink_metadata().is_ok_and(|top| top.is_dir()) {
        tree::remove(view)?;
    }
    while let Some(folder) = folders.pop() {
        // The bot may have locked it.
        tree::make_folder(&view.join(&folder))?;
        for found in fs::read_dir(view.join(&folder))? {
            let found = found?;
            let path = folder.join(found.file_name());
            let metadata = found.metadata()?;
            let key = build_record::key(&path);
            if metadata.is_dir()
                && original.join(&path).symlink_metadata().is_ok_and(|own| own.is_dir())
            {
                folders.push(path);
            } else if known.get(&key) == Some(&FileStat::of(&metadata)) {
                kept.insert(key, FileStat::of(&metadata));
            } else {
                tree::remove(&found.path())?;
            }
        }
    }
    Ok(kept)
}

fn copy_missing(original: &Path, view: &Path, stats: &mut FileStats) -> io::Result<()> {
    for entry in WalkDir::new(original).min_depth(1) {
        let entry = entry?;
        let path = entry.path().strip_prefix(original).expect("the walk stays inside");
        let copy = view.join(path);
        if entry.file_type().is_dir() {
            tree::make_folder(&copy)?;
        } else if let btree_map::Entry::Vacant(missing) = stats.entry(build_record::key(path)) {
            tree::copy_entry(entry.path(), &copy)?;
            missing.insert(FileStat::of(&copy.symlink_metadata()?));
        }
    }
    Ok(())
}
