//! What the cache holds of the uploads, in memory and on the disk.

use std::collections::HashSet;
use std::sync::Mutex;

use botyard_bots::bundle::BotCache;
use botyard_core::lock;

/// The prepared uploads.
pub struct CachedUploads {
    pub bots: BotCache,
    /// The hashes of the uploads that may have files in the cache.
    hashes: Mutex<HashSet<String>>,
}

impl CachedUploads {
    /// `hashes` are those of the uploads that an earlier run may have left there.
    pub fn new(hashes: Vec<String>) -> Self {
        Self { bots: BotCache::default(), hashes: Mutex::new(HashSet::from_iter(hashes)) }
    }

    pub fn hashes(&self) -> Vec<String> {
        lock(&self.hashes).iter().cloned().collect()
    }

    /// Removes an upload's files and builds. What is in use stays, and is still listed.
    pub fn remove(&self, hash: &str) {
        lock(&self.hashes).remove(hash);
        if !self.bots.remove(hash).unwrap_or(false) {
            self.note(hash);
        }
    }

    /// Notes that an upload has been unpacked, and perhaps built.
    pub fn note(&self, hash: &str) {
        lock(&self.hashes).insert(hash.to_owned());
    }
}
