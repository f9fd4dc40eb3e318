//! A bot's files at one moment, and the hashes that identify them.

pub mod build_record;
mod hashes;
mod listing;

use std::collections::BTreeMap;
use std::fs::File;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use botyard_link::tree;

pub use build_record::BuildRecord;
pub use hashes::FileStat;
pub use listing::{Item, ItemKind, LinkPolicy, Listing, RESULTS_MARKER, is_ignored};

use crate::error::Result;
use crate::{MachineFault, cache, files};

pub const MAX_FILES: usize = 50_000;
pub const MAX_BYTES: u64 = 1 << 30;
/// Botyard's own folder inside a bot's, for its record and for the builds that it has devised.
pub const STATE_FOLDER: &str = ".botyard";
/// Before any source was written, and yet a time that a zip file can hold.
pub static LONG_AGO: LazyLock<SystemTime> =
    LazyLock::new(|| UNIX_EPOCH + Duration::from_hours(11 * 365 * 24));

/// How much a file counts. A hash covers the roles up to a given one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ItemRole {
    Source,
    /// In a folder that a tool has filled.
    Library,
    /// Copied along, but no part of what the bot is: a log that an earlier match has left.
    Extra,
    /// Made by a build in place, and left out of copies.
    Output,
}

#[derive(Debug, Clone)]
pub struct SnapshotItem {
    pub item: Item,
    /// A text that changes when the item does. Stored tournaments hold hashes of these.
    pub fingerprint: String,
    pub role: ItemRole,
}

#[derive(Debug, Clone)]
pub struct Snapshot {
    pub members: BTreeMap<PathBuf, SnapshotItem>,
}

impl Snapshot {
    /// Without looking into the folders that tools fill.
    pub fn of(listing: Listing) -> Result<Self> {
        Self::with_libraries(listing, LinkPolicy::Keep, |_| false)
    }

    /// With the contents of the wanted ones among the folders that tools fill.
    pub fn with_libraries(
        mut listing: Listing,
        links: LinkPolicy,
        is_wanted: impl Fn(&ItemKind) -> bool,
    ) -> Result<Self> {
        let tools = listing.items.iter().filter(|(_, item)| item.is_filled_by_tool());
        let opened = tools.filter(|(_, item)| is_wanted(&item.kind)).map(|(path, _)| path.clone());
        let opened = Vec::from_iter(opened);
        for path in &opened {
            listing.open_tool_folder(path, links)?;
        }
        let files = Vec::from_iter(listing.items.values().filter(|item| item.is_file()));
        let note = cache::name("hashes", (&listing.place, &opened));
        let mut hashes = hashes::of_files(&files, &note)?.into_iter();

        let record = BuildRecord::read(&listing.place);
        let mut members = Vec::new();
        for (path, item) in listing.items {
            let fingerprint = fingerprint(&item, &mut hashes);
            let role = if item.is_filled_by_tool() {
                ItemRole::Output
            } else if opened.iter().any(|folder| path.starts_with(folder)) {
                ItemRole::Library
            } else if record.is_output(&path, &fingerprint) {
                ItemRole::Output
            } else if record.is_log(&path) {
                ItemRole::Extra
            } else {
                ItemRole::Source
            };
            members.push((path, SnapshotItem { item, fingerprint, role }));
        }
        let mut snapshot = Self { members: members.into_iter().collect() };
        snapshot.keep_folders_in_use();
        Ok(snapshot)
    }

    /// A folder that a build has made counts as much as whatever else was put into it.
    fn keep_folders_in_use(&mut self) {
        if self.members.values().all(|member| member.role <= ItemRole::Library) {
            return;
        }
        let roles = Vec::from_iter(self.members.iter().map(|(path, own)| (path.clone(), own.role)));
        for (path, role) in roles {
            for above in path.ancestors().skip(1) {
                if let Some(folder) = self.members.get_mut(above) {
                    folder.role = folder.role.min(role);
                }
            }
        }
    }

    /// The same for the same sources, in whichever form they come and wherever they play.
    pub fn content_hash(&self) -> String {
        self.hash(|role| role == ItemRole::Source)
    }

    pub fn hash_up_to(&self, last: ItemRole) -> String {
        self.hash(|role| role <= last)
    }

    pub fn hash(&self, counts: impl Fn(ItemRole) -> bool) -> String {
        let mut hasher = blake3::Hasher::new();
        for (path, member) in self.members.iter().filter(|(_, member)| counts(member.role)) {
            hasher.update(path.as_os_str().as_encoded_bytes()).update(b"\0");
            hasher.update(member.fingerprint.as_bytes()).update(b"\0");
        }
        hasher.finalize().to_string()
    }

    /// The hash of one file's contents.
    pub fn hash_of(&self, path: &Path) -> Option<&str> {
        Some(self.members.get(path)?.fingerprint.split_once(' ')?.1)
    }

    /// What a copy holds.
    pub fn copied(&self) -> impl Iterator<Item = (&PathBuf, &SnapshotItem)> {
        self.members.iter().filter(|(_, member)| member.role < ItemRole::Output)
    }

    /// What a build in place seems to have made, apart from programs and the folders of tools.
    pub fn plain_outputs(&self) -> impl Iterator<Item = &PathBuf> {
        let is_plain = |member: &SnapshotItem| member.item.is_file() && !member.item.is_compiled();
        let outputs = self.members.iter().filter(|(_, member)| member.role == ItemRole::Output);
        outputs.filter(move |(_, member)| is_plain(member)).map(|(path, _)| path)
    }

    /// Has these outputs copied after all. They are dated so that a build tool makes them again.
    pub fn include_outputs(&mut self, outputs: &[PathBuf]) {
        for path in outputs {
            let member = self.members.get_mut(path).expect("it is listed");
            member.role = ItemRole::Extra;
            member.item.modified = *LONG_AGO;
        }
        self.keep_folders_in_use();
    }

    /// Adds an empty folder that only the copy has.
    pub fn add_extra_folder(&mut self, path: PathBuf) {
        let member = SnapshotItem {
            item: Item::folder(),
            fingerprint: String::new(),
            role: ItemRole::Extra,
        };
        self.members.insert(path, member);
    }

    /// Files keep their times, by which a build tool tells what is out of date.
    pub fn copy_to(&self, folder: &Path) -> Result<()> {
        for (path, SnapshotItem { item, .. }) in self.copied() {
            let copy = folder.join(path);
            match &item.kind {
                ItemKind::Link(target) => symlink(target, copy).map_err(cache::fault)?,
                ItemKind::File { is_executable } => {
                    copy_file(item, &copy, *is_executable)?;
                    if self.hash_of(path) != Some(&files::hash(&copy).map_err(cache::fault)?) {
                        return Err(MachineFault::Changed(item.origin.display().to_string()).into());
                    }
                }
                _ => tree::make_folder(&copy).map_err(cache::fault)?,
            }
        }
        Ok(())
    }
}

/// `hashes` has the next file's hash first.
fn fingerprint(item: &Item, hashes: &mut impl Iterator<Item = String>) -> String {
    match &item.kind {
        ItemKind::File { is_executable } => {
            let mode = if *is_executable { 755 } else { 644 };
            format!("{mode} {}", hashes.next().expect("each file has been hashed"))
        }
        ItemKind::Link(target) => format!("link {}", target.display()),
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
