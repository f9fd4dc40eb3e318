//! The files of an archive, and how much it may hold.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::time::SystemTime;

use botyard_core::InputError;
use botyard_link::sandbox::Size;

use super::paths::inside_path;
use crate::file_tree::FileTree;
use crate::snapshot::{self, LONG_AGO};
use crate::{files, languages};

/// A folder in memory: its entries by their paths, which have `/` between their parts and stay
/// inside the folder.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Archive(pub BTreeMap<String, Entry>);

/// What lies at one path in an archive.
#[derive(Debug, PartialEq, Eq)]
pub enum Entry {
    Folder,
    File {
        bytes: Vec<u8>,
        is_executable: bool,
        modified: SystemTime,
    },
    /// A symbolic link, with its target.
    Link(String),
}

/// How much a zip file may hold.
#[derive(Debug, Clone, Copy)]
pub struct Capacity {
    pub entries: usize,
    /// The size of all entries once they are unpacked.
    pub bytes: u64,
}

impl Capacity {
    /// As much as a bot's folder on the disk may hold.
    pub const OF_A_FOLDER: Self = Self { entries: snapshot::MAX_FILES, bytes: snapshot::MAX_BYTES };

    pub(super) fn too_many_bytes(self) -> InputError {
        InputError::new(format!("it expands past the limit of {}", Size(self.bytes)))
    }
}

impl Entry {
    /// Makes a file that cannot be run.
    pub fn file(bytes: impl Into<Vec<u8>>) -> Self {
        Self::File { bytes: bytes.into(), is_executable: false, modified: *LONG_AGO }
    }

    /// Makes a file that can be run.
    pub fn program(bytes: impl Into<Vec<u8>>) -> Self {
        Self::File { bytes: bytes.into(), is_executable: true, modified: *LONG_AGO }
    }

    pub(super) fn modified(&self) -> Option<SystemTime> {
        match self {
            Self::File { modified, .. } => Some(*modified),
            _ => None,
        }
    }
}

impl Archive {
    /// Makes an archive of a single source file, under a name that its language can work with.
    pub fn of_file(name: &str, bytes: &[u8]) -> Result<Self, InputError> {
        let name = languages::name_for_lone_file(Path::new(name), || bytes.to_vec());
        let path = inside_path(&name.to_string_lossy())?;
        Ok(Self(BTreeMap::from([(path, Entry::file(bytes))])))
    }

    /// Finds an entry by a path that may have this system's separator.
    pub fn entry(&self, path: &Path) -> Option<&Entry> {
        self.0.get(&files::with_slashes(path))
    }

    /// Keeps only what lies below `root`, with paths that start there.
    pub fn narrowed_to(self, root: &Path) -> Self {
        let mut entries = BTreeMap::new();
        for (path, entry) in self.0 {
            if let Ok(rest) = Path::new(&path).strip_prefix(root)
                && rest != Path::new("")
            {
                entries.insert(rest.to_string_lossy().into_owned(), entry);
            }
        }
        Self(entries)
    }
}

impl FileTree for Archive {
    fn paths(&self) -> Vec<&Path> {
        let files = self.0.iter().filter(|(_, entry)| **entry != Entry::Folder);
        let paths = files.map(|(path, _)| Path::new(path));
        paths.filter(|path| !path.iter().any(|part| part == "node_modules")).collect()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.entry(path) {
            Some(Entry::File { bytes, .. }) => files::read_limited(bytes.as_slice()),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }
}
