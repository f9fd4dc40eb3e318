//! What Botyard has seen appear in a folder that it built or played in place.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::SystemTime;

use botyard_link::system;
use serde::{Deserialize, Serialize};

use crate::files;

/// Botyard's own folder inside a bot's, for its record and for the builds that it has devised.
pub const STATE_FOLDER: &str = ".botyard";
const FILE: &str = "record.json";
const MAX_BYTES: u64 = 32 << 20;

/// What builds and matches have left in a folder. It is stored in that folder.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct BuildRecord {
    /// The hash of the whole folder as a successful build left it, unless another build is due.
    #[serde(rename = "built")]
    pub built_state: Option<String>,
    /// When the last successful build began.
    pub began: Option<SystemTime>,
    /// What builds have made, each with its fingerprint. One that someone else changes becomes a
    /// source.
    pub outputs: BTreeMap<String, String>,
    /// The logs and replays that matches have left.
    pub logs: BTreeSet<String>,
}

impl BuildRecord {
    /// Reads a folder's record. Without one, every file is a source and a build is due.
    pub fn read(folder: &Path) -> Self {
        let path = folder.join(STATE_FOLDER).join(FILE);
        // A stranger's folder may hold anything under this name.
        if !path.symlink_metadata().is_ok_and(|file| file.is_file() && file.len() < MAX_BYTES) {
            return Self::default();
        }
        let json = fs::read(path).unwrap_or_default();
        serde_json::from_slice(&json).unwrap_or_default()
    }

    /// Makes another Botyard that would change the record, or build the folder, wait.
    pub fn lock(folder: &Path) -> io::Result<File> {
        let state = folder.join(STATE_FOLDER);
        if !state.join(".gitignore").exists() {
            fs::create_dir_all(&state)?;
            fs::write(state.join(".gitignore"), "*\n")?;
        }
        let file = files::open_lock(&state.join("lock"))?;
        file.lock()?;
        Ok(file)
    }

    /// Stores the record in one step, as readers take no lock. The caller holds the lock.
    pub fn write(&self, folder: &Path) -> io::Result<()> {
        let path = folder.join(STATE_FOLDER).join(FILE);
        let temp_file = path.with_extension("new");
        fs::write(&temp_file, serde_json::to_vec(self)?)?;
        system::rename(&temp_file, &path)
    }

    /// Whether a build made this file, which may have been changed since.
    pub fn has_output(&self, path: &Path) -> bool {
        self.outputs.contains_key(&key(path))
    }

    /// Whether a build made this file, and nobody has changed it since.
    pub fn is_output(&self, path: &Path, fingerprint: &str) -> bool {
        self.outputs.get(&key(path)).is_some_and(|made| made == fingerprint)
    }

    pub fn is_log(&self, path: &Path) -> bool {
        self.logs.contains(&key(path))
    }
}

/// Turns a path into a key for JSON, whose keys are text.
pub fn key(path: &Path) -> String {
    files::with_slashes(path)
}
