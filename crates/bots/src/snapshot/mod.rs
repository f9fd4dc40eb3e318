//! A bot's files at one moment, and the hashes that identify them.

pub mod build_record;
mod file_stat;
mod hashes;
mod item;
mod listing;
mod walk;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use botyard_link::system::symlink;
use botyard_link::tree;
pub use build_record::BuildRecord;
pub use file_stat::FileStat;
pub use item::{Item, ItemKind, LONG_AGO};
pub use listing::{Listing, MAX_BYTES, MAX_FILES};
pub use walk::{LinkPolicy, RESULTS_MARKER, is_ignored};

use crate::error::Result;
use crate::{MachineFault, cache, files};

/// How much an item counts. A hash covers the roles up to a given one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ItemRole {
    /// The item is a part of what the bot is.
    Source,
    /// The item lies in a folder that a tool has filled.
    Library,
    /// The item is copied along, but is no part of the bot: a log that an earlier match has left.
    Extra,
    /// A build in place has made the item, and copies leave it out.
    Output,
}

/// An item whose contents have been hashed.
#[derive(Debug, Clone)]
pub struct HashedItem {
    pub item: Item,
    /// A text that changes when the item does. Stored tournaments hold hashes of these.
    pub fingerprint: String,
    pub role: ItemRole,
}

/// A listing in which every file has been hashed, and every item has its role.
#[derive(Debug, Clone)]
pub struct Snapshot {
    /// The items, by their paths within the bot's folder.
    pub items: BTreeMap<PathBuf, HashedItem>,
}

impl Snapshot {
    /// Takes a snapshot without looking into the folders that tools fill.
    pub fn of(listing: Listing) -> Result<Self> {
        Self::with_libraries(listing, LinkPolicy::Keep, |_| false)
    }

    /// Takes a snapshot with the contents of the wanted ones among the folders that tools fill.
    pub fn with_libraries(
        mut listing: Listing,
        links: LinkPolicy,
        is_wanted: impl Fn(&ItemKind) -> bool,
    ) -> Result<Self> {
        let mut library_folders = Vec::new();
        for (path, item) in &listing.items {
            if item.is_filled_by_tool() && is_wanted(&item.kind) {
                library_folders.push(path.clone());
            }
        }
        for folder in &library_folders {
            listing.open_tool_folder(folder, links)?;
        }
        let files = Vec::from_iter(listing.items.values().filter(|item| item.is_file()));
        let note_name = cache::name("hashes", (&listing.origin, &library_folders));
        let mut hashes = hashes::of_files(&files, &note_name)?.into_iter();

        let record = BuildRecord::read(&listing.origin);
        let mut items = Vec::new();
        for (path, item) in listing.items {
            let fingerprint = fingerprint(&item, &mut hashes);
            let role = if item.is_filled_by_tool() {
                ItemRole::Output
            } else if library_folders.iter().any(|folder| path.starts_with(folder)) {
                ItemRole::Library
            } else if record.is_output(&path, &fingerprint) {
                ItemRole::Output
            } else if record.is_log(&path) {
                ItemRole::Extra
            } else {
                ItemRole::Source
            };
            items.push((path, HashedItem { item, fingerprint, role }));
        }
        let mut snapshot = Self { items: items.into_iter().collect() };
        snapshot.keep_folders_in_use();
        Ok(snapshot)
    }

    /// Makes a folder that a build has made count as much as whatever else was put into it.
    fn keep_folders_in_use(&mut self) {
        if self.items.values().all(|hashed| hashed.role <= ItemRole::Library) {
            return;
        }
        let roles = self.items.iter().map(|(path, hashed)| (path.clone(), hashed.role));
        for (path, role) in Vec::from_iter(roles) {
            for above in path.ancestors().skip(1) {
                if let Some(folder) = self.items.get_mut(above) {
                    folder.role = folder.role.min(role);
                }
            }
        }
    }

    /// Gives a hash that is the same for the same sources, in whichever form they come and
    /// wherever they play.
    pub fn content_hash(&self) -> String {
        self.hash(|role| role == ItemRole::Source)
    }

    pub fn hash_up_to(&self, last: ItemRole) -> String {
        self.hash(|role| role <= last)
    }

    /// Hashes the paths and the contents of the items whose role counts.
    pub fn hash(&self, counts: impl Fn(ItemRole) -> bool) -> String {
        let mut hasher = blake3::Hasher::new();
        for (path, hashed) in &self.items {
            if counts(hashed.role) {
                // With slashes, the hash is the same on every system.
                let names = Vec::from_iter(path.iter().map(OsStr::as_encoded_bytes));
                hasher.update(&names.join(&b'/')).update(b"\0");
                hasher.update(hashed.fingerprint.as_bytes()).update(b"\0");
            }
        }
        hasher.finalize().to_string()
    }

    /// Gives the hash of one file's contents.
    pub fn hash_of(&self, path: &Path) -> Option<&str> {
        let (_mode, hash) = self.items.get(path)?.fingerprint.split_once(' ')?;
        Some(hash)
    }

    /// Gives the items that a copy holds.
    pub fn copied(&self) -> impl Iterator<Item = (&PathBuf, &HashedItem)> {
        self.items.iter().filter(|(_, hashed)| hashed.role < ItemRole::Output)
    }

    /// Gives the files that a build in place seems to have made, apart from compiled ones.
    pub fn plain_outputs(&self) -> impl Iterator<Item = &PathBuf> {
        let outputs = self.items.iter().filter(|(_, hashed)| hashed.role == ItemRole::Output);
        let plain =
            outputs.filter(|(_, hashed)| hashed.item.is_file() && !hashed.item.is_compiled());
        plain.map(|(path, _)| path)
    }

    /// Has these outputs copied after all. They are dated so that a build tool makes them again.
    pub fn include_outputs(&mut self, outputs: &[PathBuf]) {
        for path in outputs {
            let hashed = self.items.get_mut(path).expect("it is listed");
            hashed.role = ItemRole::Extra;
            hashed.item.modified = *LONG_AGO;
        }
        self.keep_folders_in_use();
    }

    /// Adds an empty folder that only the copy has.
    pub fn add_extra_folder(&mut self, path: PathBuf) {
        let folder =
            HashedItem { item: Item::folder(), fingerprint: String::new(), role: ItemRole::Extra };
        self.items.insert(path, folder);
    }

    /// Copies the items into an empty folder. Files keep their times, by which a build tool tells
    /// what is out of date.
    pub fn copy_to(&self, folder: &Path) -> Result<()> {
        for (path, HashedItem { item, .. }) in self.copied() {
            let copy = folder.join(path);
            match &item.kind {
                ItemKind::Link(target) => symlink(target, copy).map_err(cache::fault)?,
                ItemKind::File { is_executable } => {
                    copy_file(item, &copy, *is_executable)?;
                    let hash_of_copy = files::hash(&copy).map_err(cache::fault)?;
                    if self.hash_of(path) != Some(&hash_of_copy) {
                        return Err(MachineFault::Changed(item.origin.display().to_string()).into());
                    }
                }
                _ => tree::make_folder(&copy).map_err(cache::fault)?,
            }
        }
        Ok(())
    }
}

/// Makes an item's fingerprint. For a file, it takes the next of `hashes`.
fn fingerprint(item: &Item, hashes: &mut impl Iterator<Item = String>) -> String {
    match &item.kind {
        ItemKind::File { is_executable } => {
            let mode = if *is_executable { 755 } else { 644 };
            let hash = hashes.next().expect("each file has been hashed");
            format!("{mode} {hash}")
        }
        ItemKind::Link(target) => format!("link {}", files::with_slashes(target)),
        _ => "755 folder".to_owned(),
    }
}

/// Unpacking or copying may have scrambled the times before Botyard saw them. So whatever was
/// compiled is dated before every source, and a build that knows how to make it does so.
fn copy_file(item: &Item, copy: &Path, is_executable: bool) -> Result<()> {
    let modified =
        if item.is_compiled() { UNIX_EPOCH + Duration::from_hours(24) } else { item.modified };
    let mut original = File::open(&item.origin)
        .map_err(|error| hashes::listed_but_unreadable(&item.origin, &error))?;
    tree::write_file(copy, &mut original, is_executable, modified).map_err(cache::fault)
}
