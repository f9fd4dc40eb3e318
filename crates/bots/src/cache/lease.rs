//! Marking the entries that are in use, so that no Botyard trims them away.
//!
//! Each process has a folder, which it keeps locked, with an empty file for each lease. A thousand
//! leases thus take one descriptor, and those of a process that was killed end with it.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, Weak};

use botyard_core::lock;
use botyard_link::tree;
use tempfile::{TempDir, TempPath};

use super::trim;
use crate::error::Result;

const USERS: &str = "users";
const LOCK: &str = "lock";

/// This process's folder. It lives as long as any of its leases.
struct ProcessFolder {
    folder: TempDir,
    _lock: File,
}

impl ProcessFolder {
    fn current() -> io::Result<Arc<Self>> {
        static CURRENT: Mutex<Weak<ProcessFolder>> = Mutex::new(Weak::new());
        let mut current = lock(&CURRENT);
        if let Some(user) = current.upgrade().filter(|user| user.folder.path().is_dir()) {
            return Ok(user);
        }
        let users = super::make_root()?.join(USERS);
        let _no_trimming = trim::pause_trimming()?;
        fs::create_dir_all(&users)?;
        let folder = TempDir::new_in(users)?;
        let file = File::create(folder.path().join(LOCK))?;
        file.lock()?;
        let user = Arc::new(Self { folder, _lock: file });
        *current = Arc::downgrade(&user);
        Ok(user)
    }
}

impl Drop for ProcessFolder {
    /// What was in use may have kept the cache above its limit.
    fn drop(&mut self) {
        trim::after_last_use();
    }
}

pub struct Lease {
    _marker: TempPath,
    _user: Arc<ProcessFolder>,
}

impl Lease {
    pub fn take(entry: &str) -> io::Result<Self> {
        let user = ProcessFolder::current()?;
        let _no_trimming = trim::pause_trimming()?;
        let marker = tempfile::NamedTempFile::with_prefix_in(format!("{entry}."), &user.folder)?;
        Ok(Self { _marker: marker.into_temp_path(), _user: user })
    }
}

/// A folder on the cache's disk, which is removed even if this process is killed.
pub struct Scratch {
    folder: TempDir,
    _user: Arc<ProcessFolder>,
}

impl Scratch {
    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

pub fn scratch() -> Result<Scratch> {
    let user = ProcessFolder::current().map_err(super::fault)?;
    let folder = TempDir::new_in(&user.folder).map_err(super::fault)?;
    Ok(Scratch { folder, _user: user })
}

/// The entries that running processes use. It removes what dead ones have left.
pub(super) fn leased(root: &Path) -> io::Result<HashSet<String>> {
    let mut names = HashSet::new();
    for user in fs::read_dir(root.join(USERS))? {
        let user = user?.path();
        let is_alive = match File::open(user.join(LOCK)) {
            Ok(file) => file.try_lock().is_err(),
            Err(error) => error.kind() != io::ErrorKind::NotFound,
        };
        if !is_alive {
            // What stays is tried again next time.
            let _ = tree::remove(&user);
            continue;
        }
        for marker in fs::read_dir(&user)? {
            let name = marker?.file_name().to_string_lossy().into_owned();
            names.extend(name.split_once('.').map(|(entry, _)| entry.to_owned()));
        }
    }
    Ok(names)
}
