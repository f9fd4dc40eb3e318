//! Keeping the cache within its limit. What was used longest ago goes first.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, SystemTime};
use std::{env, io};

use botyard_core::InputError;
use botyard_link::sandbox::Size;
use botyard_link::tree;
use serde::Deserialize;

use super::notes::NOTES_FOLDER;
use super::root::root;
use super::summary::{EntrySummary, SUMMARY_FILE};
use super::users::leased_entries;
use crate::MachineFault;
use crate::files::{self, name_of};

const LIMIT_VARIABLE: &str = "BOTYARD_CACHE_SIZE";
const DEFAULT_LIMIT: u64 = 10 << 30;
/// What has not been used for this long is removed, even below the limit.
const MAX_UNUSED_TIME: Duration = Duration::from_hours(30 * 24);

/// Whether this process has added an entry since it last held no lease.
static HAS_GROWN: AtomicBool = AtomicBool::new(false);
/// The bytes added since this process last trimmed. The first addition always trims.
static ADDED_BYTES: AtomicU64 = AtomicU64::new(u64::MAX / 2);

/// Gives how many bytes the cache may hold.
pub fn size_limit() -> Result<u64, MachineFault> {
    let text = env::var(LIMIT_VARIABLE).unwrap_or_default();
    if text.is_empty() {
        return Ok(DEFAULT_LIMIT);
    }
    let size = Size::deserialize(serde_json::Value::String(text)).map_err(|error| {
        MachineFault::system(format!("{LIMIT_VARIABLE} is wrong"), InputError::new(error))
    })?;
    Ok(size.0)
}

/// Trims once a hundredth of the limit has been added. Looking at every entry after each small
/// addition would make a large class slow.
pub fn after_adding(bytes: u64) -> Result<(), MachineFault> {
    let limit = size_limit()?;
    HAS_GROWN.store(true, Ordering::Relaxed);
    let added_before = ADDED_BYTES.fetch_add(bytes, Ordering::Relaxed);
    if added_before + bytes > limit / 100 {
        down_to(limit);
    }
    Ok(())
}

/// Trims if this process, which now holds no lease, has added anything.
pub fn after_last_use() {
    if HAS_GROWN.swap(false, Ordering::Relaxed)
        && let Ok(limit) = size_limit()
    {
        down_to(limit);
    }
}

/// Trims the cache to `limit` bytes. What is in use stays, even above the limit.
pub fn down_to(limit: u64) {
    ADDED_BYTES.store(0, Ordering::Relaxed);
    // What cannot be removed now is tried again next time.
    let _ = try_trimming(limit);
}

/// Keeps every process from trimming while the file is open.
pub fn pause_trimming() -> io::Result<File> {
    let file = open_lock()?;
    file.lock_shared()?;
    Ok(file)
}

fn open_lock() -> io::Result<File> {
    files::open_lock(&root()?.join("lock"))
}

/// An entry as it lies on the disk.
struct TrimCandidate {
    path: PathBuf,
    /// When the entry was last used. It is `None` for one that is being made or was never finished.
    last_used: Option<SystemTime>,
    bytes: u64,
}

fn try_trimming(limit: u64) -> io::Result<()> {
    let root = root()?;
    let lock = open_lock()?;
    lock.lock()?;
    remove_old_entries(&root, limit)?;
    remove_old_notes(&root)
}

fn remove_old_entries(root: &Path, limit: u64) -> io::Result<()> {
    let leased = leased_entries(root)?;
    let mut entries = list_entries(root)?;
    entries.sort_by_key(|entry| entry.last_used);
    let mut total_bytes: u64 = entries.iter().map(|entry| entry.bytes).sum();
    for entry in entries {
        let is_wanted = total_bytes <= limit && entry.last_used.is_some_and(is_recent);
        if is_wanted || leased.contains(&name_of(&entry.path)) {
            continue;
        }
        if remove_entry(&entry.path).is_ok() {
            total_bytes -= entry.bytes;
        }
    }
    Ok(())
}

/// Removes all of these entries, or none of them if one is in use. Says whether it has.
pub fn remove_unless_leased(names: &[String]) -> io::Result<bool> {
    let root = root()?;
    let lock = open_lock()?;
    lock.lock()?;
    let leased = leased_entries(&root)?;
    if names.iter().any(|name| leased.contains(name)) {
        return Ok(false);
    }
    for name in names {
        remove_entry(&root.join(name))?;
    }
    Ok(true)
}

fn remove_entry(path: &Path) -> io::Result<()> {
    // Without its summary, an entry that is half removed is never used.
    tree::remove(&path.join(SUMMARY_FILE))?;
    tree::remove(path)
}

fn remove_old_notes(root: &Path) -> io::Result<()> {
    for note in fs::read_dir(root.join(NOTES_FOLDER))? {
        let note = note?;
        let written = note.metadata()?.modified()?;
        if !is_recent(written) {
            fs::remove_file(note.path())?;
        }
    }
    Ok(())
}

fn is_recent(time: SystemTime) -> bool {
    time.elapsed().unwrap_or_default() < MAX_UNUSED_TIME
}

fn list_entries(root: &Path) -> io::Result<Vec<TrimCandidate>> {
    let mut entries = Vec::new();
    for found in fs::read_dir(root)? {
        let path = found?.path();
        // Only entries are called `KIND-HASH`.
        if !name_of(&path).contains('-') {
            continue;
        }
        let summary_metadata = path.join(SUMMARY_FILE).metadata();
        let last_used = summary_metadata.and_then(|metadata| metadata.modified()).ok();
        let bytes = EntrySummary::read(&path).map_or(0, |summary| summary.size.disk_bytes());
        entries.push(TrimCandidate { path, last_used, bytes });
    }
    Ok(entries)
}
