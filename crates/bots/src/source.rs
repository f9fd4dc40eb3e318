//! The forms in which a bot's files come, and listing each of them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::archive::{Archive, Capacity};
use crate::cache::{self, CacheEntry};
use crate::error::Result;
use crate::names::Location;
use crate::revision::Checkout;
use crate::snapshot::{LinkPolicy, Listing, Snapshot};
use crate::{MachineFault, PrepareError, files, languages};

/// Where a bot's files come from.
#[derive(Debug, Clone)]
pub enum Source {
    Folder(PathBuf),
    /// A folder as git knew it at a revision.
    Revision {
        folder: PathBuf,
        revision: String,
    },
    Zip(PathBuf),
    /// A single source file.
    File(PathBuf),
    /// Files that a learning platform has renamed, by the names that their author gave them.
    /// There is at least one.
    Renamed(BTreeMap<PathBuf, PathBuf>),
    /// A zip file within another source.
    NestedZip {
        outer: Box<Source>,
        path: PathBuf,
    },
    /// An upload or a worker's bot, which lies unpacked in the cache under this name.
    Bundle(String),
}

/// A source whose files lie on the disk, and stay there while this lives.
pub enum OpenedSource {
    Folder(PathBuf),
    Checkout(Checkout),
    Unpacked(CacheEntry),
    File(PathBuf),
    Renamed(BTreeMap<PathBuf, PathBuf>),
}

impl Source {
    pub fn of_file(path: &Path) -> Self {
        let is_zip = files::has_extension(path, &["zip"]);
        if is_zip { Self::Zip(path.to_owned()) } else { Self::File(path.to_owned()) }
    }

    pub fn location(&self) -> Option<Location> {
        match self {
            Self::Folder(path) | Self::Zip(path) | Self::File(path) => {
                Some(Location::of(path, None))
            }
            Self::Revision { folder, revision } => Some(Location::of(folder, Some(revision))),
            Self::NestedZip { outer, .. } => outer.location(),
            Self::Renamed(_) | Self::Bundle(_) => None,
        }
    }

    pub fn is_archive(&self) -> bool {
        matches!(self, Self::Zip(_) | Self::NestedZip { .. } | Self::Bundle(_))
    }

    /// Notes an entry of the cache that is made from a bundle, so that it can go with the bundle.
    pub fn note_derived_entry(&self, entry: &str) {
        if let Self::Bundle(bundle) = self {
            cache::note_derived(bundle, entry);
        }
    }

    /// Unpacks the files or checks them out, if they do not lie on the disk yet.
    pub fn open(&self, links: LinkPolicy) -> Result<OpenedSource> {
        let opened = match self {
            Self::Folder(path) => OpenedSource::Folder(absolute(path)?),
            Self::File(path) => OpenedSource::File(absolute(path)?),
            Self::Renamed(files) => {
                let mut files = files.clone();
                for path in files.values_mut() {
                    *path = absolute(path)?;
                }
                OpenedSource::Renamed(files)
            }
            Self::Revision { folder, revision } => {
                let folder = absolute(folder)?;
                OpenedSource::Checkout(Checkout::of(&folder, revision, links)?)
            }
            Self::Zip(path) => OpenedSource::Unpacked(unpack(&absolute(path)?)?),
            Self::NestedZip { outer, path } => {
                let outer = outer.open(links)?;
                let listing = outer.list(Path::new(""), links)?;
                let zip = listing
                    .resolve(path)
                    .map_err(|error| PrepareError::reading(path.display(), &error))?;
                OpenedSource::Unpacked(unpack(&zip)?)
            }
            Self::Bundle(name) => {
                let lost = |_: &Path| Err(MachineFault::CacheLost.into());
                OpenedSource::Unpacked(CacheEntry::get_or_make(name, lost)?)
            }
        };
        Ok(opened)
    }
}

impl OpenedSource {
    /// Lists what lies below `root`, a relative path.
    pub fn list(&self, root: &Path, links: LinkPolicy) -> Result<Listing> {
        match self {
            Self::Folder(folder) => Listing::of_folder(&folder.join(root), links),
            Self::Checkout(checkout) => checkout.list(root, links),
            // A link in a zip file was made for another machine.
            Self::Unpacked(entry) => {
                Listing::of_folder(&entry.folder().join(root), LinkPolicy::Keep)
            }
            Self::File(path) => list_lone_file(path, path),
            Self::Renamed(files) => match files.iter().exactly_one() {
                Ok((name, path)) => list_lone_file(name, path),
                Err(_) => Listing::of_files(files),
            },
        }
    }

    /// Replaces an error with this machine's fault if files have vanished from the cache.
    pub fn or_cache_lost(&self, error: PrepareError) -> PrepareError {
        let entry = match self {
            Self::Checkout(checkout) => &checkout.entry,
            Self::Unpacked(entry) => entry,
            Self::Folder(_) | Self::File(_) | Self::Renamed(_) => return error,
        };
        if error.is_the_bots_fault() && !entry.is_whole() {
            return MachineFault::CacheLost.into();
        }
        error
    }
}

fn list_lone_file(name: &Path, path: &Path) -> Result<Listing> {
    let read = || files::read_small(path).unwrap_or_default();
    Listing::of_file(path, &languages::name_for_lone_file(name, read))
}

fn absolute(path: &Path) -> Result<PathBuf> {
    std::path::absolute(path).map_err(|error| PrepareError::reading(path.display(), &error))
}

/// Unpacks a zip file into the cache, unless one with the same bytes has been unpacked before.
fn unpack(zip: &Path) -> Result<CacheEntry> {
    let listed_name = Path::new("zip");
    let snapshot = Snapshot::of(Listing::of_file(zip, listed_name)?)?;
    let entry_name = cache::name("zip", snapshot.content_hash());
    CacheEntry::get_or_make(&entry_name, |folder| {
        let bytes = fs::read(zip).map_err(|error| PrepareError::reading(zip.display(), &error))?;
        let hash = blake3::hash(&bytes).to_string();
        if snapshot.hash_of(listed_name) != Some(&hash) {
            return Err(MachineFault::Changed(zip.display().to_string()).into());
        }
        let mut archive = Archive::from_zip(&bytes, Capacity::OF_A_FOLDER)?;
        archive.tidy();
        archive.write_to(folder).map_err(cache::fault)?;
        Ok(String::new())
    })
}
