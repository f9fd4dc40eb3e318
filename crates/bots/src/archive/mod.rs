//! A bot's folder in memory: a submission, an upload, or a worker's bot.

mod tidy;
mod zip_file;

use std::collections::BTreeMap;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::time::SystemTime;
use std::{fs, io};

use botyard_core::InputError;
use botyard_link::sandbox::Size;
use botyard_link::tree;

use zip_file::inside_path;
pub(crate) use zip_file::is_format_1;

use crate::error::Result;
use crate::plan::FileTree;
use crate::snapshot::{self, ItemKind, LONG_AGO, LinkPolicy, Listing, Snapshot};
use crate::{PrepareError, languages};

/// By their paths, which have `/` between their parts and stay inside the folder.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Archive(pub BTreeMap<String, Entry>);

#[derive(Debug, PartialEq, Eq)]
pub enum Entry {
    Folder,
    File { bytes: Vec<u8>, is_executable: bool, modified: SystemTime },
    Link(String),
}

#[derive(Debug, Clone, Copy)]
pub struct Capacity {
    pub entries: usize,
    /// Once unpacked.
    pub bytes: u64,
}

impl Capacity {
    pub const OF_A_FOLDER: Self = Self { entries: snapshot::MAX_FILES, bytes: snapshot::MAX_BYTES };

    fn passed(self) -> InputError {
        InputError::new(format!("it expands past the limit of {}", Size(self.bytes)))
    }
}

impl Entry {
    pub fn file(bytes: impl Into<Vec<u8>>) -> Self {
        Self::File { bytes: bytes.into(), is_executable: false, modified: *LONG_AGO }
    }

    pub fn program(bytes: impl Into<Vec<u8>>) -> Self {
        Self::File { bytes: bytes.into(), is_executable: true, modified: *LONG_AGO }
    }

    fn modified(&self) -> Option<SystemTime> {
        match self {
            Self::File { modified, .. } => Some(*modified),
            _ => None,
        }
    }
}

impl Archive {
    /// What an author would hand in: no clutter, nothing that a build has made, and no venv.
    pub fn of_sources(folder: &Path) -> Result<Self> {
        let listing = Listing::of_folder(folder, LinkPolicy::Keep)?;
        let is_wanted = |kind: &ItemKind| *kind == ItemKind::Packages;
        let snapshot = Snapshot::with_libraries(listing, LinkPolicy::Keep, is_wanted)?;
        let outputs = crate::files::list_for_message(snapshot.plain_outputs());
        if !outputs.is_empty() {
            tracing::info!("leaving out what its build has made: {outputs}");
        }
        Self::of_snapshot(&snapshot)
    }

    pub(crate) fn of_snapshot(snapshot: &Snapshot) -> Result<Self> {
        let mut entries = BTreeMap::new();
        for (path, member) in snapshot.copied() {
            let item = &member.item;
            let entry = match &item.kind {
                ItemKind::Link(target) => Entry::Link(target.to_string_lossy().into_owned()),
                &ItemKind::File { is_executable } => {
                    let bytes = fs::read(&item.origin)
                        .map_err(|error| PrepareError::reading(item.origin.display(), &error))?;
                    Entry::File { bytes, is_executable, modified: item.modified }
                }
                _ => Entry::Folder,
            };
            entries.insert(path.to_string_lossy().into_owned(), entry);
        }
        Ok(Self(entries))
    }

    /// A single source file, under a name that its language can work with.
    pub fn of_file(name: &str, bytes: &[u8]) -> std::result::Result<Self, InputError> {
        let name = languages::name_for_lone_file(Path::new(name), || bytes.to_vec());
        Ok(Self([(inside_path(&name.to_string_lossy())?, Entry::file(bytes))].into()))
    }

    /// What lies below `root`, with paths that start there.
    pub fn narrowed_to(self, root: &Path) -> Self {
        let below = |(path, entry): (String, Entry)| {
            let rest = Path::new(&path).strip_prefix(root).ok()?.to_str()?;
            (!rest.is_empty()).then(|| (rest.to_owned(), entry))
        };
        Self(self.0.into_iter().filter_map(below).collect())
    }

    /// `folder` must be empty.
    pub(crate) fn write_to(&self, folder: &Path) -> io::Result<()> {
        for (path, entry) in &self.0 {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().expect("it lies in the folder"))?;
            match entry {
                Entry::Folder => fs::create_dir_all(path)?,
                Entry::Link(target) => symlink(target, path)?,
                Entry::File { bytes, is_executable, modified } => {
                    tree::write_file(&path, &mut bytes.as_slice(), *is_executable, *modified)?;
                }
            }
        }
        Ok(())
    }
}

impl FileTree for Archive {
    fn paths(&self) -> Vec<&Path> {
        let files = self.0.iter().filter(|(_, entry)| **entry != Entry::Folder);
        let paths = files.map(|(path, _)| Path::new(path));
        paths.filter(|path| !path.iter().any(|part| part == "node_modules")).collect()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match path.to_str().and_then(|path| self.0.get(path)) {
            Some(Entry::File { bytes, .. }) => crate::files::read_limited(bytes.as_slice()),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }
}
