//! A bot's built files and its libraries.

use std::path::PathBuf;

use super::in_place::InPlace;
use super::recipe::Recipe;
use super::stored::Stored;
use super::survey::Survey;
use crate::cache::Entry;
use crate::error::Result;
use crate::requirements::Libraries;
use crate::snapshot::Role;
use crate::{MachineFault, PrepareError};

#[derive(Debug)]
pub struct Ready {
    place: Place,
    pub libraries: Option<Libraries>,
    pub content_hash: String,
    pub hash_with_libraries: String,
}

#[derive(Debug)]
enum Place {
    InPlace(InPlace),
    Stored(Stored),
}

impl Ready {
    pub fn make(recipe: &Recipe, survey: Survey) -> Result<Self> {
        let libraries = match &recipe.requirements {
            Some(requirements) => requirements.install(recipe.is_sandboxed())?,
            None => None,
        };
        let (place, snapshot) = if recipe.is_in_place() {
            let (folder, snapshot) = InPlace::build(recipe, survey.listing, libraries.as_ref())?;
            (Place::InPlace(folder), snapshot)
        } else {
            let made = Stored::make(recipe, survey.listing, libraries.as_ref());
            let (stored, snapshot) = made.map_err(|error| survey.open.blame(error))?;
            (Place::Stored(stored), snapshot)
        };
        let content_hash = snapshot.content_hash();
        let hash_with_libraries = snapshot.hash_up_to(Role::Library);
        Ok(Self { place, libraries, content_hash, hash_with_libraries })
    }

    /// `None` for a folder that plays in place.
    pub fn stored(&self) -> Option<&Stored> {
        match &self.place {
            Place::InPlace(_) => None,
            Place::Stored(stored) => Some(stored),
        }
    }

    pub fn root(&self) -> PathBuf {
        match &self.place {
            Place::InPlace(folder) => folder.root().to_owned(),
            Place::Stored(stored) => stored.playable().folder(),
        }
    }

    pub fn build_output(&self) -> &str {
        self.stored().map_or("", Stored::build_output)
    }

    /// What a match needs of the cache.
    fn entries(&self) -> impl Iterator<Item = &Entry> {
        let libraries = self.libraries.as_ref().map(|libraries| &libraries.entry);
        self.stored().map(Stored::playable).into_iter().chain(libraries)
    }

    pub fn is_present(&self) -> bool {
        self.entries().all(Entry::is_present)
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
    pub fn blame(&self, error: PrepareError) -> PrepareError {
        self.check_whole().err().map_or(error, Into::into)
    }
}
