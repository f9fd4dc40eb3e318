//! Marking the entries that this process uses, so that no Botyard trims them away.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, Weak};

use botyard_core::lock;
use tempfile::{NamedTempFile, TempDir, TempPath};

use super::root::{fault, make_root};
use super::trim;
use super::users::{LOCK_FILE, USERS_FOLDER};
use crate::error::Result;

/// This process's folder in the cache. It lives as long as any of its leases.
struct ProcessFolder {
    folder: TempDir,
    _lock: File,
}

impl ProcessFolder {
    fn current() -> io::Result<Arc<Self>> {
        static CURRENT: Mutex<Weak<ProcessFolder>> = Mutex::new(Weak::new());
        let mut current = lock(&CURRENT);
        if let Some(existing) = current.upgrade()
            && existing.folder.path().is_dir()
        {
            return Ok(existing);
        }
        let users = make_root()?.join(USERS_FOLDER);
        let _no_trimming = trim::pause_trimming()?;
        fs::create_dir_all(&users)?;
        let folder = TempDir::new_in(users)?;
        let lock_file = File::create(folder.path().join(LOCK_FILE))?;
        lock_file.lock()?;
        let made = Arc::new(Self { folder, _lock: lock_file });
        *current = Arc::downgrade(&made);
        Ok(made)
    }
}

impl Drop for ProcessFolder {
    /// What was in use may have kept the cache above its limit.
    fn drop(&mut self) {
        trim::after_last_use();
    }
}

/// A mark that keeps one entry from being trimmed while it lives.
pub struct Lease {
    _marker: TempPath,
    _owner: Arc<ProcessFolder>,
}

impl Lease {
    pub fn take(entry: &str) -> io::Result<Self> {
        let owner = ProcessFolder::current()?;
        let _no_trimming = trim::pause_trimming()?;
        let marker = NamedTempFile::with_prefix_in(format!("{entry}."), &owner.folder)?;
        Ok(Self { _marker: marker.into_temp_path(), _owner: owner })
    }
}

/// A temporary folder on the cache's disk, which is removed even if this process is killed.
pub struct ScratchFolder {
    folder: TempDir,
    _owner: Arc<ProcessFolder>,
}

impl ScratchFolder {
    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

pub fn scratch() -> Result<ScratchFolder> {
    let owner = ProcessFolder::current().map_err(fault)?;
    let folder = TempDir::new_in(&owner.folder).map_err(fault)?;
    Ok(ScratchFolder { folder, _owner: owner })
}
