//! What a bot's folder holds, from names and sizes alone.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use botyard_core::InputError;
use botyard_link::tree;

use super::{FileStat, LONG_AGO, MAX_BYTES, MAX_FILES, STATE_FOLDER};
use crate::error::Result;
use crate::plan::FileTree;
use crate::{PrepareError, files};

/// A folder with a file of this name holds results, and is no part of a bot that it lies in.
pub const RESULTS_MARKER: &str = ".botyard-results";

/// What to do with a link that leads outside the folder. One that stays inside is always kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LinkPolicy {
    /// For a stranger's bot, which must not get at the user's files.
    Keep,
    Follow,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ItemKind {
    Folder,
    File {
        is_executable: bool,
    },
    Link(PathBuf),
    /// `node_modules`. Like the next two, it is filled by a tool and listed only when asked for.
    Packages,
    /// A virtual environment.
    Venv,
    /// A folder with a `CACHEDIR.TAG`, such as cargo's `target`, or CMake's build folder.
    Cache,
}

#[derive(Debug, Clone)]
pub struct Item {
    pub kind: ItemKind,
    /// Where it lies on the disk.
    pub origin: PathBuf,
    pub stat: FileStat,
    /// The time that its copy gets.
    pub modified: SystemTime,
}

impl Item {
    pub fn folder() -> Self {
        let kind = ItemKind::Folder;
        Self { kind, origin: PathBuf::new(), stat: FileStat::default(), modified: *LONG_AGO }
    }

    fn new(kind: ItemKind, origin: &Path, metadata: &Metadata) -> Self {
        let modified = metadata.modified().unwrap_or(*LONG_AGO);
        Self { kind, origin: origin.to_owned(), stat: FileStat::of(metadata), modified }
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
        let mut start = [0; 4];
        self.is_file()
            && File::open(&self.origin).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && [b"\x7fELF", b"\xca\xfe\xba\xbe", b"!<ar"].contains(&&start)
    }
}

/// What editors, version control, file managers and Python leave behind.
pub fn is_ignored(name: &OsStr) -> bool {
    const NAMES: [&str; 10] = [
        STATE_FOLDER,
        ".git",
        ".idea",
        ".vscode",
        ".gradle",
        ".DS_Store",
        "__MACOSX",
        "__pycache__",
        "Thumbs.db",
        "desktop.ini",
    ];
    let name = name.to_string_lossy();
    NAMES.contains(&&*name)
        || name.starts_with("._")
        || name.starts_with('.') && name.ends_with(".swp")
        || name.ends_with('~')
}

#[derive(Debug, Clone)]
pub struct Listing {
    /// The folder, or the lone file.
    pub place: PathBuf,
    /// By their paths within the folder.
    pub items: BTreeMap<PathBuf, Item>,
    bytes: u64,
}

impl Listing {
    pub fn of_folder(folder: &Path, links: LinkPolicy) -> Result<Self> {
        let mut listing = Self::empty(folder);
        let mut walk = Walk { listing: &mut listing, links, is_in_tools: false, above: Vec::new() };
        walk.folder(folder, Path::new(""))?;
        Ok(listing)
    }

    /// As if a folder held only this file, under `name`.
    pub fn of_file(file: &Path, name: &Path) -> Result<Self> {
        let metadata = file.metadata().map_err(|error| unreadable(file, &error))?;
        let mut listing = Self::empty(file);
        let kind = ItemKind::File { is_executable: false };
        listing.add_within_limits(name.to_owned(), Item::new(kind, file, &metadata))?;
        Ok(listing)
    }

    fn empty(place: &Path) -> Self {
        Self { place: place.to_owned(), items: BTreeMap::new(), bytes: 0 }
    }

    /// With the folders above it.
    pub fn add(&mut self, path: PathBuf, item: Item) {
        for above in path.ancestors().skip(1).filter(|above| *above != Path::new("")) {
            self.items.entry(above.to_owned()).or_insert_with(Item::folder);
        }
        self.items.insert(path, item);
    }

    /// Lists all that lies in a folder that a tool has filled.
    pub fn open_tool_folder(&mut self, path: &Path, links: LinkPolicy) -> Result<()> {
        let item = self.items.get_mut(path).expect("it is listed");
        // A virtual environment finds its library through its link to Python.
        let links = if item.kind == ItemKind::Venv { LinkPolicy::Keep } else { links };
        item.kind = ItemKind::Folder;
        let origin = item.origin.clone();
        Walk { listing: self, links, is_in_tools: true, above: Vec::new() }.folder(&origin, path)
    }

    /// Where a listed file's contents lie. A link counts only if it leads to a file in the folder.
    pub fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        let item = self.items.get(path).ok_or(io::ErrorKind::NotFound)?;
        if item.is_file() {
            return Ok(item.origin.clone());
        }
        let target = item.origin.canonicalize().unwrap_or_default();
        if target.starts_with(self.place.canonicalize()?) && target.is_file() {
            return Ok(target);
        }
        Err(io::Error::new(
            io::ErrorKind::NotFound,
            "it links to outside the folder, or to no file",
        ))
    }

    /// The links that were kept although they lead outside the folder.
    pub fn outside_links(&self) -> impl Iterator<Item = &PathBuf> {
        let leaves = |(path, item): &(&PathBuf, &Item)| match &item.kind {
            ItemKind::Link(target) => !stays_inside(path, target),
            _ => false,
        };
        self.items.iter().filter(leaves).map(|(path, _)| path)
    }

    fn add_within_limits(&mut self, path: PathBuf, item: Item) -> Result<()> {
        self.bytes += if item.is_file() { item.stat.bytes } else { 0 };
        self.items.insert(path, item);
        if self.items.len() > MAX_FILES || self.bytes > MAX_BYTES {
            let cause =
                format!("a bot may have up to {MAX_FILES} files and {} GiB", MAX_BYTES >> 30);
            return Err(InputError::new(cause).into());
        }
        Ok(())
    }
}

impl FileTree for Listing {
    fn paths(&self) -> Vec<&Path> {
        let is_listed = |item: &Item| item.is_file() || matches!(item.kind, ItemKind::Link(_));
        self.items.iter().filter(|(_, item)| is_listed(item)).map(|(path, _)| &**path).collect()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        files::read_small(&self.resolve(path)?)
    }
}

struct Walk<'a> {
    listing: &'a mut Listing,
    links: LinkPolicy,
    is_in_tools: bool,
    /// The device and inode of each folder that the walk is in. A link to one of them is a loop.
    above: Vec<(u64, u64)>,
}

impl Walk<'_> {
    fn folder(&mut self, origin: &Path, path: &Path) -> Result<()> {
        let failed = |error| unreadable(origin, &error);
        let metadata = origin.metadata().map_err(failed)?;
        let identity = (metadata.dev(), metadata.ino());
        if self.above.contains(&identity) {
            return Ok(());
        }
        self.above.push(identity);
        for (name, metadata) in contents_of(origin).map_err(failed)? {
            self.entry(&origin.join(&name), path.join(&name), metadata)?;
        }
        self.above.pop();
        Ok(())
    }

    fn entry(
        &mut self,
        origin: &Path,
        path: PathBuf,
        metadata: io::Result<Metadata>,
    ) -> Result<()> {
        let item = match metadata.and_then(|metadata| self.look_at(origin, &path, metadata)) {
            Ok(Some(item)) => item,
            // An editor's temporary file may be gone by now.
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                return Err(unreadable(origin, &error));
            }
            _ => return Ok(()),
        };
        let is_folder = item.is_folder();
        self.listing.add_within_limits(path.clone(), item)?;
        if is_folder { self.folder(origin, &path) } else { Ok(()) }
    }

    /// `None` for a socket, a device, or a folder of Botyard's results.
    fn look_at(
        &self,
        origin: &Path,
        path: &Path,
        mut metadata: Metadata,
    ) -> io::Result<Option<Item>> {
        if metadata.is_symlink() {
            let target = fs::read_link(origin)?;
            let is_followed = self.links == LinkPolicy::Follow && !stays_inside(path, &target);
            match origin.metadata() {
                Ok(of_target) if is_followed => metadata = of_target,
                _ => return Ok(Some(Item::new(ItemKind::Link(target), origin, &metadata))),
            }
        }
        if metadata.is_dir() && origin.join(RESULTS_MARKER).exists() {
            return Ok(None);
        }
        let kind = if metadata.is_file() {
            ItemKind::File { is_executable: tree::is_executable(&metadata) }
        } else if !metadata.is_dir() {
            return Ok(None);
        } else if self.is_in_tools {
            ItemKind::Folder
        } else {
            kind_of_folder(origin)
        };
        Ok(Some(Item::new(kind, origin, &metadata)))
    }
}

/// All at once, so that a deep walk keeps no folder open.
fn contents_of(folder: &Path) -> io::Result<Vec<(OsString, io::Result<Metadata>)>> {
    let mut contents = Vec::new();
    for entry in fs::read_dir(folder)?.take(MAX_FILES + 1) {
        let entry = entry?;
        let name = entry.file_name();
        if !is_ignored(&name) {
            contents.push((name, entry.metadata()));
        }
    }
    Ok(contents)
}

fn kind_of_folder(folder: &Path) -> ItemKind {
    if folder.ends_with("node_modules") {
        ItemKind::Packages
    } else if folder.join("pyvenv.cfg").exists() {
        ItemKind::Venv
    } else if folder.join("CACHEDIR.TAG").exists() || is_cmakes(folder) {
        ItemKind::Cache
    } else {
        ItemKind::Folder
    }
}

/// Its files name the sources by their full paths, so a copy of it would build the original.
fn is_cmakes(folder: &Path) -> bool {
    folder.join("CMakeCache.txt").exists() && !folder.join("CMakeLists.txt").exists()
}

/// `link` is a path within the folder.
fn stays_inside(link: &Path, target: &Path) -> bool {
    let step = |depth: usize, part| match part {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    };
    target.components().try_fold(link.components().count() - 1, step).is_some()
}

fn unreadable(path: &Path, error: &io::Error) -> PrepareError {
    PrepareError::reading(path.display(), error)
}
