//! Listing a folder on the disk, without what is no part of a bot.

use std::ffi::{OsStr, OsString};
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use botyard_link::system::{FileIdentity, file_identity};
use botyard_link::tree;

use super::build_record::STATE_FOLDER;
use super::item::{Item, ItemKind};
use super::listing::{Listing, MAX_FILES, stays_inside};
use crate::PrepareError;
use crate::error::Result;

/// A folder with a file of this name holds results, and is no part of a bot that it lies in.
pub const RESULTS_MARKER: &str = ".botyard-results";
const IGNORED_NAMES: [&str; 10] = [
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

/// What to do with a link that leads outside the folder. One that stays inside is always kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LinkPolicy {
    /// The link stays a link, as a stranger's bot must not get at the user's files.
    Keep,
    /// What the link leads to takes its place.
    Follow,
}

/// Whether an editor, version control, a file manager or Python has left this file behind.
pub fn is_ignored(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    let is_swap_file = name.starts_with('.') && name.ends_with(".swp");
    IGNORED_NAMES.contains(&&*name) || name.starts_with("._") || name.ends_with('~') || is_swap_file
}

impl Listing {
    /// Lists a folder, but not the contents of the folders that tools have filled.
    pub fn of_folder(folder: &Path, links: LinkPolicy) -> Result<Self> {
        let mut listing = Self::empty(folder);
        let mut walker = FolderWalker::new(&mut listing, links);
        walker.visit_folder(folder, Path::new(""))?;
        Ok(listing)
    }

    /// Lists all that lies in a folder that a tool has filled.
    pub fn open_tool_folder(&mut self, path: &Path, links: LinkPolicy) -> Result<()> {
        let item = self.items.get_mut(path).expect("it is listed");
        // A virtual environment finds its library through its link to Python.
        let links = if item.is_venv() { LinkPolicy::Keep } else { links };
        item.kind = ItemKind::Folder;
        let origin = item.origin.clone();
        let mut walker = FolderWalker::new(self, links);
        walker.is_in_tool_folder = true;
        walker.visit_folder(&origin, path)
    }
}

/// A walk that adds what it finds to a listing. In its methods, `origin` is a path on the disk,
/// and `path` is the same item's path in the listing.
struct FolderWalker<'a> {
    listing: &'a mut Listing,
    links: LinkPolicy,
    is_in_tool_folder: bool,
    /// The folders that the walk is in. A link to one of them is a loop.
    ancestors: Vec<FileIdentity>,
}

/// A name in a folder, with what the file system says of it.
struct FolderEntry {
    name: OsString,
    metadata: io::Result<Metadata>,
}

impl<'a> FolderWalker<'a> {
    fn new(listing: &'a mut Listing, links: LinkPolicy) -> Self {
        Self { listing, links, is_in_tool_folder: false, ancestors: Vec::new() }
    }

    fn visit_folder(&mut self, origin: &Path, path: &Path) -> Result<()> {
        let unreadable = |error| PrepareError::reading(origin.display(), &error);
        let metadata = origin.metadata().map_err(unreadable)?;
        let id = file_identity(origin, &metadata).map_err(unreadable)?;
        if self.ancestors.iter().any(|ancestor| ancestor.is_same_file(id)) {
            return Ok(());
        }
        self.ancestors.push(id);
        for FolderEntry { name, metadata } in entries_of(origin).map_err(unreadable)? {
            self.visit_entry(&origin.join(&name), path.join(&name), metadata)?;
        }
        self.ancestors.pop();
        Ok(())
    }

    fn visit_entry(
        &mut self,
        origin: &Path,
        path: PathBuf,
        metadata: io::Result<Metadata>,
    ) -> Result<()> {
        let item = match metadata.and_then(|metadata| self.item_for(origin, &path, metadata)) {
            Ok(Some(item)) => item,
            Ok(None) => return Ok(()),
            // An editor's temporary file may be gone by now.
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            Err(error) => return Err(PrepareError::reading(origin.display(), &error)),
        };
        let is_folder = item.is_folder();
        self.listing.add_within_limits(path.clone(), item)?;
        if is_folder {
            self.visit_folder(origin, &path)?;
        }
        Ok(())
    }

    /// Gives `None` for a socket, a device, or a folder of Botyard's results.
    fn item_for(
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
                _ => return Item::new(ItemKind::Link(target), origin, &metadata).map(Some),
            }
        }
        let kind = if metadata.is_file() {
            ItemKind::File { is_executable: tree::is_executable(&metadata) }
        } else if !metadata.is_dir() || origin.join(RESULTS_MARKER).exists() {
            return Ok(None);
        } else if self.is_in_tool_folder {
            ItemKind::Folder
        } else {
            kind_of_folder(origin)
        };
        Item::new(kind, origin, &metadata).map(Some)
    }
}

/// Reads a whole folder at once, so that a deep walk keeps no folder open.
fn entries_of(folder: &Path) -> io::Result<Vec<FolderEntry>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)?.take(MAX_FILES + 1) {
        let entry = entry?;
        let name = entry.file_name();
        if !is_ignored(&name) {
            // What Windows lists for a file can be out of date while that file is open.
            let is_listed_truly = cfg!(not(windows));
            let metadata =
                if is_listed_truly { entry.metadata() } else { entry.path().symlink_metadata() };
            entries.push(FolderEntry { name, metadata });
        }
    }
    Ok(entries)
}

fn kind_of_folder(folder: &Path) -> ItemKind {
    if folder.ends_with("node_modules") {
        ItemKind::Packages
    } else if folder.join("pyvenv.cfg").exists() {
        ItemKind::Venv
    } else if folder.join("CACHEDIR.TAG").exists() || is_cmake_build_folder(folder) {
        ItemKind::Cache
    } else {
        ItemKind::Folder
    }
}

/// Its files name the sources by their full paths, so a copy of it would build the original.
fn is_cmake_build_folder(folder: &Path) -> bool {
    folder.join("CMakeCache.txt").exists() && !folder.join("CMakeLists.txt").exists()
}
