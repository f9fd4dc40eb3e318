//! What a bot's folder holds, as a hash for each file.

use std::collections::BTreeMap;
use std::path::Path;

use botyard_core::InputError;
use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

pub const MAX_FILES: usize = 50_000;
pub const MAX_BYTES: u64 = 1 << 30;

/// By the path within the folder.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sources {
    pub files: BTreeMap<String, String>,
    /// Folders that tools fill, which are too large to read and hold no sources.
    #[serde(skip)]
    pub tool_folders: Vec<String>,
}

impl Sources {
    pub fn read(folder: &Path) -> Result<Self, InputError> {
        Self::walk(folder).map_err(|error| InputError::new(error).within(folder.display()))
    }

    fn walk(folder: &Path) -> anyhow::Result<Self> {
        let relative = |entry: &DirEntry| {
            entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_string_lossy().into_owned()
        };
        let mut sources = Self::default();
        let keep = |entry: &DirEntry| {
            let filled_by_tool = is_filled_by_tool(entry);
            sources.tool_folders.extend(filled_by_tool.then(|| relative(entry)));
            !filled_by_tool && !is_clutter(entry)
        };
        let mut tally = Tally::default();
        let walk = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
        let entries = walk.filter_entry(keep).filter_map(|entry| tally.count(entry));
        let entries = entries.collect::<anyhow::Result<Vec<_>>>()?;
        for entry in entries.into_iter().filter(|entry| entry.file_type().is_file()) {
            let hash = crate::files::hash(entry.path())
                .map_err(|error| anyhow::anyhow!("cannot read {}: {error}", relative(&entry)))?;
            sources.files.insert(relative(&entry), hash);
        }
        Ok(sources)
    }

    /// The same for a copy of the folder, wherever it lies.
    pub fn hash(&self) -> String {
        blake3::hash(&serde_json::to_vec(&self.files).expect("text is JSON")).to_string()
    }
}

/// Holds a walk through a folder to the limits.
#[derive(Default)]
pub struct Tally {
    files: usize,
    bytes: u64,
}

impl Tally {
    pub fn count(
        &mut self,
        entry: Result<DirEntry, walkdir::Error>,
    ) -> Option<anyhow::Result<DirEntry>> {
        // A link to nowhere or to a folder above adds nothing.
        if entry.as_ref().is_err_and(|error| error.path().is_some_and(Path::is_symlink)) {
            return None;
        }
        Some(entry.map_err(Into::into).and_then(|entry| {
            self.files += 1;
            self.bytes += entry.metadata()?.len();
            anyhow::ensure!(
                self.files <= MAX_FILES && self.bytes <= MAX_BYTES,
                "a bot's folder may hold up to {MAX_FILES} files and {} GiB",
                MAX_BYTES >> 30
            );
            Ok(entry)
        }))
    }
}

fn is_filled_by_tool(entry: &DirEntry) -> bool {
    entry.file_type().is_dir()
        && (entry.file_name() == "node_modules" || is_cache(entry) || is_venv(entry))
}

pub fn is_venv(entry: &DirEntry) -> bool {
    entry.path().join("pyvenv.cfg").exists()
}

/// Such as cargo's `target`.
pub fn is_cache(entry: &DirEntry) -> bool {
    entry.path().join("CACHEDIR.TAG").exists()
}

/// What editors, version control and playing leave behind.
pub fn is_clutter(entry: &DirEntry) -> bool {
    const NAMES: [&str; 7] = [
        super::build::STATE_FOLDER,
        ".git",
        ".idea",
        ".vscode",
        ".gradle",
        ".DS_Store",
        "__pycache__",
    ];
    const ENDINGS: [&str; 4] = [".replay", ".log", ".swp", "~"];
    let name = entry.file_name().to_string_lossy();
    NAMES.contains(&&*name) || ENDINGS.iter().any(|ending| name.ends_with(ending))
}
