//! A bot's built files and its libraries.

use std::path::PathBuf;

use super::cached_build::CachedBuild;
use super::config::FolderConfig;
use super::in_place::InPlace;
use super::inspection::Inspection;
use crate::cache::CacheEntry;
use crate::error::Result;
use crate::requirements::Libraries;
use crate::snapshot::ItemRole;
use crate::{MachineFault, PrepareError};

#[derive(Debug)]
pub struct BuiltFiles {
    place: Storage,
    pub libraries: Option<Libraries>,
    pub content_hash: String,
    pub hash_with_libraries: String,
}

#[derive(Debug)]
enum Storage {
    InPlace(InPlace),
    CachedBuild(CachedBuild),
}

impl BuiltFiles {
    pub fn make(config: &FolderConfig, inspection: Inspection) -> Result<Self> {
        let libraries = match &config.requirements {
            Some(requirements) => requirements.install(config.is_sandboxed())?,
            None => None,
        };
        let (place, snapshot) = if config.is_in_place() {
            let (folder, snapshot) =
                InPlace::build(config, inspection.listing, libraries.as_ref())?;
            (Storage::InPlace(folder), snapshot)
        } else {
            let made = CachedBuild::make(config, inspection.listing, libraries.as_ref());
            let (stored, snapshot) = made.map_err(|error| inspection.open.or_cache_lost(error))?;
            (Storage::CachedBuild(stored), snapshot)
        };
        let content_hash = snapshot.content_hash();
        let hash_with_libraries = snapshot.hash_up_to(ItemRole::Library);
        Ok(Self { place, libraries, content_hash, hash_with_libraries })
    }

    /// `None` for a folder that plays in place.
    pub fn stored(&self) -> Option<&CachedBuild> {
        match &self.place {
            Storage::InPlace(_) => None,
            Storage::CachedBuild(stored) => Some(stored),
        }
    }

    pub fn root(&self) -> PathBuf {
        match &self.place {
            Storage::InPlace(folder) => folder.root().to_owned(),
            Storage::CachedBuild(stored) => stored.playable().folder(),
        }
    }

    pub fn build_output(&self) -> &str {
        self.stored().map_or("", CachedBuild::build_output)
    }

    /// What a match needs of the cache.
    fn entries(&self) -> impl Iterator<Item = &CacheEntry> {
        let libraries = self.libraries.as_ref().map(|libraries| &libraries.entry);
        self.stored().map(CachedBuild::playable).into_iter().chain(libraries)
    }

    pub fn is_present(&self) -> bool {
        self.entries().all(CacheEntry::is_present)
    }

    /// Has whatever is no longer whole made again.
    pub fn check_whole(&self) -> std::result::Result<(), MachineFault> {
        let mut outcome = Ok(());
        for entry in self.entries().filter(|entry| !entry.is_whole()) {
            entry.discard();
            outcome = Err(MachineFault::CacheLost);
        }
        outcome
    }

    /// An error about files that have vanished from the cache is not the bot's fault.
    pub fn or_cache_lost(&self, error: PrepareError) -> PrepareError {
        self.check_whole().err().map_or(error, Into::into)
    }
}
