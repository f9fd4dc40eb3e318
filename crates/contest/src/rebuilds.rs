//! The versions that a match waits for, as their builds must be found or made again.

use std::collections::HashMap;
use std::sync::Mutex;

use botyard_core::lock;

use crate::error::{ContestError, Result};
use crate::store::Version;

/// What the dispatcher has asked the checker to build, by the id of the version.
#[derive(Default)]
pub struct Rebuilds(Mutex<HashMap<u64, Rebuild>>);

enum Rebuild {
    Pending(Version),
    Failed(ContestError),
}

impl Rebuilds {
    /// Asks for a version to be built. If the latest such build has failed, it gives that error
    /// instead, once.
    pub fn request(&self, version: &Version) -> Result<()> {
        let mut rebuilds = lock(&self.0);
        if let Some(Rebuild::Failed(error)) = rebuilds.remove(&version.id) {
            return Err(error);
        }
        rebuilds.insert(version.id, Rebuild::Pending(version.clone()));
        Ok(())
    }

    pub fn pending(&self) -> Vec<Version> {
        let mut pending = Vec::new();
        for rebuild in lock(&self.0).values() {
            if let Rebuild::Pending(version) = rebuild {
                pending.push(version.clone());
            }
        }
        pending
    }

    pub fn pending_ids(&self) -> Vec<u64> {
        self.pending().iter().map(|version| version.id).collect()
    }

    pub fn finish(&self, version: u64, error: Option<ContestError>) {
        let mut rebuilds = lock(&self.0);
        match error {
            Some(error) => rebuilds.insert(version, Rebuild::Failed(error)),
            None => rebuilds.remove(&version),
        };
    }
}
