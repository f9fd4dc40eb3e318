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

use super::entry::{EntrySummary, SUMMARY};
use super::{NOTES, lease};
use crate::MachineFault;

const LIMIT_VARIABLE: &str = "BOTYARD_CACHE_SIZE";
const USUAL_LIMIT: u64 = 10 << 30;
const KEPT_UNUSED: Duration = Duration::from_hours(30 * 24);

static HAS_GROWN: AtomicBool = AtomicBool::new(false);
/// The bytes added since this process last trimmed. The first addition always trims.
static ADDED: AtomicU64 = AtomicU64::new(u64::MAX / 2);

pub fn limit() -> Result<u64, MachineFault> {
    let Some(text) = env::var(LIMIT_VARIABLE).ok().filter(|text| !text.is_empty()) else {
        return Ok(USUAL_LIMIT);
    };
    let size = Size::deserialize(serde_json::Value::String(text));
    size.map(|size| size.0).map_err(|error| {
        MachineFault::system(format!("{LIMIT_VARIABLE} is wrong"), InputError::new(error))
    })
}

/// Looking at every entry after each small addition would make a large class slow.
pub fn after_adding(bytes: u64) -> Result<(), MachineFault> {
    let limit = limit()?;
    HAS_GROWN.store(true, Ordering::Relaxed);
    if ADDED.fetch_add(bytes, Ordering::Relaxed) + bytes > limit / 100 {
        down_to(limit);
    }
    Ok(())
}

pub fn after_last_use() {
    if HAS_GROWN.swap(false, Ordering::Relaxed)
        && let Ok(limit) = limit()
    {
        down_to(limit);
    }
}

/// What is in use stays, even above the limit.
pub fn down_to(limit: u64) {
    ADDED.store(0, Ordering::Relaxed);
    // What cannot be removed now is tried again next time.
    let _ = try_trimming(limit);
}

/// While the file is open, nothing is removed.
pub fn pause_trimming() -> io::Result<File> {
    let file = open_lock()?;
    file.lock_shared()?;
    Ok(file)
}

fn open_lock() -> io::Result<File> {
    File::options().append(true).create(true).open(super::root()?.join("lock"))
}

struct TrimCandidate {
    path: PathBuf,
    /// `None` for what is being made, or was never finished.
    used: Option<SystemTime>,
    bytes: u64,
}

fn try_trimming(limit: u64) -> io::Result<()> {
    let root = super::root()?;
    let lock = open_lock()?;
    lock.lock()?;
    let leased = lease::leased(&root)?;
    let mut entries = list_entries(&root)?;
    entries.sort_by_key(|entry| entry.used);
    let mut total: u64 = entries.iter().map(|entry| entry.bytes).sum();
    for entry in entries {
        let is_wanted = total <= limit && entry.used.is_some_and(is_recent);
        if !is_wanted && !leased.contains(&crate::files::name_of(&entry.path)) {
            // Without its summary, an entry that is half removed is never used.
            tree::remove(&entry.path.join(SUMMARY))?;
            if tree::remove(&entry.path).is_ok() {
                total -= entry.bytes;
            }
        }
    }
    for note in fs::read_dir(root.join(NOTES))? {
        let note = note?;
        if !is_recent(note.metadata()?.modified()?) {
            fs::remove_file(note.path())?;
        }
    }
    Ok(())
}

fn is_recent(time: SystemTime) -> bool {
    time.elapsed().unwrap_or_default() < KEPT_UNUSED
}

fn list_entries(root: &Path) -> io::Result<Vec<TrimCandidate>> {
    let mut entries = Vec::new();
    for found in fs::read_dir(root)? {
        let path = found?.path();
        if crate::files::name_of(&path).contains('-') {
            let used = path.join(SUMMARY).metadata().and_then(|summary| summary.modified()).ok();
            let bytes = EntrySummary::read(&path).map_or(0, |summary| summary.extent.room());
            entries.push(TrimCandidate { path, used, bytes });
        }
    }
    Ok(entries)
}
