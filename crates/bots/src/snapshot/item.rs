//! One file, folder or link among a bot's files.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::file_stat::FileStat;

/// A time before any source was written, and yet one that a zip file can hold.
pub static LONG_AGO: LazyLock<SystemTime> =
    LazyLock::new(|| UNIX_EPOCH + Duration::from_hours(11 * 365 * 24));
/// The first bytes of what compilers write.
const COMPILED_SIGNATURES: [&[u8]; 7] = [
    // Linux, and macOS
    b"\x7fELF",
    b"\xcf\xfa\xed\xfe",
    // Windows: the programs of two linkers, and an object file
    b"MZ\x90\0",
    b"MZx\0",
    b"\x64\x86",
    // A Java class, and a static library
    b"\xca\xfe\xba\xbe",
    b"!<ar",
];

/// What an item is. The last three are folders that a tool has filled, and their contents are
/// listed only when asked for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ItemKind {
    Folder,
    File {
        is_executable: bool,
    },
    Link(PathBuf),
    /// A `node_modules` folder.
    Packages,
    /// A virtual environment.
    Venv,
    /// A folder with a `CACHEDIR.TAG`, such as cargo's `target`, or CMake's build folder.
    Cache,
}

/// A file, a folder or a link, as it was when it was listed.
#[derive(Debug, Clone)]
pub struct Item {
    pub kind: ItemKind,
    /// Where the item lies on the disk.
    pub origin: PathBuf,
    pub stat: FileStat,
    /// The time that its copy gets.
    pub modified: SystemTime,
}

impl Item {
    pub fn new(kind: ItemKind, origin: &Path, metadata: &Metadata) -> io::Result<Self> {
        let modified = metadata.modified().unwrap_or(*LONG_AGO);
        let stat = FileStat::of(origin, metadata)?;
        Ok(Self { kind, origin: origin.to_owned(), stat, modified })
    }

    /// Makes a folder that does not lie on the disk.
    pub fn folder() -> Self {
        Self {
            kind: ItemKind::Folder,
            origin: PathBuf::new(),
            stat: FileStat::default(),
            modified: *LONG_AGO,
        }
    }

    pub fn is_folder(&self) -> bool {
        self.kind == ItemKind::Folder
    }

    pub fn is_file(&self) -> bool {
        matches!(self.kind, ItemKind::File { .. })
    }

    pub fn is_venv(&self) -> bool {
        self.kind == ItemKind::Venv
    }

    pub fn is_filled_by_tool(&self) -> bool {
        matches!(self.kind, ItemKind::Packages | ItemKind::Venv | ItemKind::Cache)
    }

    /// Whether a compiler wrote it: a program, an object file, a library or a Java class.
    pub fn is_compiled(&self) -> bool {
        if !self.is_file() {
            return false;
        }
        let Ok(mut file) = File::open(&self.origin) else { return false };
        let mut start = [0; 4];
        let is_read = file.read_exact(&mut start).is_ok();
        is_read && COMPILED_SIGNATURES.iter().any(|signature| start.starts_with(signature))
    }
}
