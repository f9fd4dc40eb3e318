//! A bot's built files and its libraries.

use std::path::PathBuf;

use super::cached_build::CachedBuild;
use super::config::FolderConfig;
use super::in_place::InPlaceFolder;
use super::inspection::Inspection;
use crate::cache::CacheEntry;
use crate::error::Result;
use crate::requirements::Libraries;
use crate::snapshot::ItemRole;
use crate::{MachineFault, PrepareError};

/// All the files that a bot needs in a match, after its build.
#[derive(Debug)]
pub struct BuiltFiles {
    storage: Storage,
    /// The Python packages that were installed for the bot.
    pub libraries: Option<Libraries>,
    pub content_hash: String,
    pub hash_with_libraries: String,
}

/// Where a bot's built files lie.
#[derive(Debug)]
enum Storage {
    InPlace(InPlaceFolder),
    Cache(CachedBuild),
}

impl BuiltFiles {
    /// Installs the bot's packages and builds it, unless that has been done before.
    pub fn make(config: &FolderConfig, inspection: Inspection) -> Result<Self> {
        let libraries = match &config.requirements {
            Some(requirements) => {
                requirements.stopped_by(&config.options.stop).install(config.is_sandboxed())?
            }
            None => None,
        };
        let listing = inspection.listing;
        let (storage, snapshot) = if config.is_in_place() {
            let (folder, snapshot) = InPlaceFolder::build(config, listing, libraries.as_ref())?;
            (Storage::InPlace(folder), snapshot)
        } else {
            let (cached, snapshot) = CachedBuild::make(config, listing, libraries.as_ref())
                .map_err(|error| inspection.opened.or_cache_lost(error))?;
            (Storage::Cache(cached), snapshot)
        };
        let content_hash = snapshot.content_hash();
        let hash_with_libraries = snapshot.hash_up_to(ItemRole::Library);
        Ok(Self { storage, libraries, content_hash, hash_with_libraries })
    }

    /// Gives the copy in the cache, or `None` for a folder that plays in place.
    pub fn cached(&self) -> Option<&CachedBuild> {
        match &self.storage {
            Storage::InPlace(_) => None,
            Storage::Cache(cached) => Some(cached),
        }
    }

    /// Gives the folder that holds the built files.
    pub fn root(&self) -> PathBuf {
        match &self.storage {
            Storage::InPlace(folder) => folder.root().to_owned(),
            Storage::Cache(cached) => cached.playable().folder(),
        }
    }

    pub fn build_output(&self) -> &str {
        self.cached().map_or("", CachedBuild::build_output)
    }

    /// Checks quickly that the cache still has the files.
    pub fn is_present(&self) -> bool {
        self.entries().all(CacheEntry::is_present)
    }

    /// Checks that the cache has lost none of the files, and discards any entry that has.
    pub fn check_whole(&self) -> std::result::Result<(), MachineFault> {
        let mut outcome = Ok(());
        for entry in self.entries() {
            if !entry.is_whole() {
                entry.discard();
                outcome = Err(MachineFault::CacheLost);
            }
        }
        outcome
    }

    /// Replaces an error with this machine's fault if files have vanished from the cache.
    pub fn or_cache_lost(&self, error: PrepareError) -> PrepareError {
        match self.check_whole() {
            Ok(()) => error,
            Err(fault) => fault.into(),
        }
    }

    /// Gives the entries of the cache that a match needs.
    fn entries(&self) -> impl Iterator<Item = &CacheEntry> {
        let own_files = self.cached().map(CachedBuild::playable);
        let libraries = self.libraries.as_ref().map(|libraries| &libraries.entry);
        own_files.into_iter().chain(libraries)
    }
}
