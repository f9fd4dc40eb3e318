//! What Botyard has seen appear in a folder that it built or played in place.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::STATE_FOLDER;

const FILE: &str = "record.json";
const MAX_BYTES: u64 = 32 << 20;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct BuildRecord {
    /// The hash of the whole folder as a successful build left it, unless another build is due.
    pub built: Option<String>,
    /// When the last successful build began.
    pub began: Option<SystemTime>,
    /// What builds have made, each with its fingerprint. Once someone else changes one, it is theirs.
    pub outputs: BTreeMap<String, String>,
    /// The logs and replays that matches have left.
    pub logs: BTreeSet<String>,
}

impl BuildRecord {
    /// Without a record, every file is a source and a build is due.
    pub fn read(folder: &Path) -> Self {
        let path = folder.join(STATE_FOLDER).join(FILE);
        // A stranger's folder may hold anything under this name.
        if !path.symlink_metadata().is_ok_and(|file| file.is_file() && file.len() < MAX_BYTES) {
            return Self::default();
        }
        fs::read(path).ok().and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default()
    }

    /// Makes another Botyard that would change the record, or build the folder, wait.
    pub fn lock(folder: &Path) -> io::Result<File> {
        let state = folder.join(STATE_FOLDER);
        if !state.join(".gitignore").exists() {
            fs::create_dir_all(&state)?;
            fs::write(state.join(".gitignore"), "*\n")?;
        }
        let file = File::options().append(true).create(true).open(state.join("lock"))?;
        file.lock()?;
        Ok(file)
    }

    /// The caller holds the lock. Readers do not, so the file is replaced in one step.
    pub fn write(&self, folder: &Path) -> io::Result<()> {
        let path = folder.join(STATE_FOLDER).join(FILE);
        let temp_file = path.with_extension("new");
        fs::write(&temp_file, serde_json::to_vec(self)?)?;
        fs::rename(temp_file, path)
    }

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

/// JSON's keys are text.
pub fn key(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
