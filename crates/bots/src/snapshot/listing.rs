//! What a bot's folder holds, from names and sizes alone.

use std::collections::BTreeMap;
use std::io;
use std::path::{Component, Path, PathBuf};

use botyard_core::InputError;

use super::item::{Item, ItemKind};
use crate::error::Result;
use crate::file_tree::FileTree;
use crate::{PrepareError, files};

pub const MAX_FILES: usize = 50_000;
pub const MAX_BYTES: u64 = 1 << 30;

/// The items in a bot's folder. No file has been read for it.
#[derive(Debug, Clone)]
pub struct Listing {
    /// The folder that was listed, or the first of the lone files.
    pub origin: PathBuf,
    /// The items, by their paths within the folder.
    pub items: BTreeMap<PathBuf, Item>,
    /// The size of all files that count against the limit.
    bytes: u64,
}

impl Listing {
    /// Lists one file as if a folder held only that, under `name`.
    pub fn of_file(file: &Path, name: &Path) -> Result<Self> {
        Self::of_files(&BTreeMap::from([(name.to_owned(), file.to_owned())]))
    }

    /// Lists files as if a folder held only those, each under the name that is its key.
    pub fn of_files(files: &BTreeMap<PathBuf, PathBuf>) -> Result<Self> {
        let mut listing = Self::empty(files.values().next().expect("there is a file"));
        for (name, file) in files {
            let unreadable = |error| PrepareError::reading(file.display(), &error);
            let metadata = file.metadata().map_err(unreadable)?;
            let kind = ItemKind::File { is_executable: false };
            let item = Item::new(kind, file, &metadata).map_err(unreadable)?;
            listing.add_within_limits(name.clone(), item)?;
        }
        Ok(listing)
    }

    pub(super) fn empty(origin: &Path) -> Self {
        Self { origin: origin.to_owned(), items: BTreeMap::new(), bytes: 0 }
    }

    /// Adds an item, and the folders above it.
    pub fn add(&mut self, path: PathBuf, item: Item) {
        for above in path.ancestors().skip(1) {
            if above != Path::new("") {
                self.items.entry(above.to_owned()).or_insert_with(Item::folder);
            }
        }
        self.items.insert(path, item);
    }

    pub(super) fn add_within_limits(&mut self, path: PathBuf, item: Item) -> Result<()> {
        if item.is_file() {
            self.bytes += item.stat.bytes;
        }
        self.items.insert(path, item);
        if self.items.len() > MAX_FILES || self.bytes > MAX_BYTES {
            let gibibytes = MAX_BYTES >> 30;
            let cause = format!("a bot may have up to {MAX_FILES} files and {gibibytes} GiB");
            return Err(InputError::new(cause).into());
        }
        Ok(())
    }

    /// Finds a listed file on the disk. A link counts only if it leads to a file in the folder.
    pub fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        let item = self.items.get(path).ok_or(io::ErrorKind::NotFound)?;
        if item.is_file() {
            return Ok(item.origin.clone());
        }
        let target = item.origin.canonicalize().unwrap_or_default();
        if target.starts_with(self.origin.canonicalize()?) && target.is_file() {
            return Ok(target);
        }
        let cause = "it links to outside the folder, or to no file";
        Err(io::Error::new(io::ErrorKind::NotFound, cause))
    }

    /// Gives the links that were kept although they lead outside the folder.
    pub fn outside_links(&self) -> impl Iterator<Item = &PathBuf> {
        self.items.iter().filter_map(|(path, item)| match &item.kind {
            ItemKind::Link(target) if !stays_inside(path, target) => Some(path),
            _ => None,
        })
    }
}

impl FileTree for Listing {
    fn paths(&self) -> Vec<&Path> {
        let mut paths = Vec::new();
        for (path, item) in &self.items {
            if matches!(item.kind, ItemKind::File { .. } | ItemKind::Link(_)) {
                paths.push(path.as_path());
            }
        }
        paths
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        files::read_small(&self.resolve(path)?)
    }
}

/// Whether a link's target lies within the folder. `link` is a path within the folder.
pub fn stays_inside(link: &Path, target: &Path) -> bool {
    let mut depth = link.components().count() - 1;
    for part in target.components() {
        match part {
            Component::Normal(_) => depth += 1,
            Component::CurDir => {}
            Component::ParentDir if depth > 0 => depth -= 1,
            Component::ParentDir | Component::RootDir | Component::Prefix(_) => return false,
        }
    }
    true
}
