//! The forms in which a bot's files come, and listing each of them.

use std::fs;
use std::path::{Path, PathBuf};

use crate::archive::{Archive, Capacity};
use crate::cache::{self, CacheEntry};
use crate::error::Result;
use crate::names::Location;
use crate::revision::Checkout;
use crate::snapshot::{LinkPolicy, Listing, Snapshot};
use crate::{MachineFault, PrepareError, files, languages};

#[derive(Debug, Clone)]
pub enum Source {
    Folder(PathBuf),
    Revision {
        folder: PathBuf,
        revision: String,
    },
    Zip(PathBuf),
    File(PathBuf),
    /// A zip file within another source.
    Packed {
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
            Self::Packed { outer, .. } => outer.location(),
            Self::Bundle(_) => None,
        }
    }

    pub fn is_archive(&self) -> bool {
        matches!(self, Self::Zip(_) | Self::Packed { .. } | Self::Bundle(_))
    }

    pub fn open(&self, links: LinkPolicy) -> Result<OpenedSource> {
        Ok(match self {
            Self::Folder(path) => OpenedSource::Folder(absolute(path)?),
            Self::File(path) => OpenedSource::File(absolute(path)?),
            Self::Revision { folder, revision } => {
                OpenedSource::Checkout(Checkout::of(&absolute(folder)?, revision, links)?)
            }
            Self::Zip(path) => OpenedSource::Unpacked(unpack(&absolute(path)?)?),
            Self::Packed { outer, path } => {
                let outer = outer.open(links)?;
                let listing = outer.list(Path::new(""), links)?;
                let zip = listing.resolve(path);
                let zip = zip.map_err(|error| PrepareError::reading(path.display(), &error))?;
                OpenedSource::Unpacked(unpack(&zip)?)
            }
            Self::Bundle(name) => {
                let lost = |_: &Path| Err(MachineFault::CacheLost.into());
                OpenedSource::Unpacked(CacheEntry::get_or_make(name, lost)?)
            }
        })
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
            Self::File(path) => {
                let read = || files::read_small(path).unwrap_or_default();
                Listing::of_file(path, &languages::name_for_lone_file(path, read))
            }
        }
    }

    /// An error about files that have vanished from the cache is not the bot's fault.
    pub fn or_cache_lost(&self, error: PrepareError) -> PrepareError {
        let entry = match self {
            Self::Checkout(checkout) => &checkout.entry,
            Self::Unpacked(entry) => entry,
            Self::Folder(_) | Self::File(_) => return error,
        };
        if error.is_the_bots_fault() && !entry.is_whole() {
            return MachineFault::CacheLost.into();
        }
        error
    }
}

fn absolute(path: &Path) -> Result<PathBuf> {
    std::path::absolute(path).map_err(|error| PrepareError::reading(path.display(), &error))
}

fn unpack(zip: &Path) -> Result<CacheEntry> {
    let snapshot = Snapshot::of(Listing::of_file(zip, Path::new("zip"))?)?;
    CacheEntry::get_or_make(&cache::name("zip", snapshot.content_hash()), |folder| {
        let bytes = fs::read(zip).map_err(|error| PrepareError::reading(zip.display(), &error))?;
        if snapshot.hash_of(Path::new("zip")) != Some(&blake3::hash(&bytes).to_string()) {
            return Err(MachineFault::Changed(zip.display().to_string()).into());
        }
        let mut archive = Archive::from_zip(&bytes, Capacity::OF_A_FOLDER)?;
        archive.tidy();
        archive.write_to(folder).map_err(cache::fault)?;
        Ok(String::new())
    })
}
