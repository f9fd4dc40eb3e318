//! The playbacks of the stored matches that were watched last.

use std::hash::Hash;
use std::num::NonZero;
use std::sync::{Arc, Mutex};
use std::thread;

use botyard_core::{InputError, Replay, lock};
use botyard_referee::Game;
use lru::LruCache;

use crate::playback::Playback;
use crate::shared_playback::{SharedPlayback, feed};

const MAX_PLAYBACKS: NonZero<usize> = NonZero::new(32).unwrap();

/// Keeps the playbacks that were used last, so that a replay is not read for each request.
pub struct PlaybackCache<Key>(Mutex<LruCache<Key, SharedPlayback>>);

impl<Key: Hash + Eq> PlaybackCache<Key> {
    /// The playback with this key. A new one is fed from the replay in the background.
    pub fn get_or_load<Error: From<InputError>>(
        &self,
        key: Key,
        game: &Game,
        load_replay: impl FnOnce() -> Result<Replay, Error>,
    ) -> Result<SharedPlayback, Error> {
        if let Some(playback) = lock(&self.0).get(&key) {
            return Ok(playback.clone());
        }
        let replay = load_replay()?;
        let playback = Arc::new(Mutex::new(Playback::start(game, replay.header())?));
        let to_feed = playback.clone();
        thread::spawn(move || feed(&to_feed, replay.events()));
        // Another request may have loaded the same replay in the meantime.
        Ok(lock(&self.0).get_or_insert(key, || playback).clone())
    }
}

impl<Key: Hash + Eq> Default for PlaybackCache<Key> {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(MAX_PLAYBACKS)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::examples::{ants, idle_replay};

    fn load(cache: &PlaybackCache<usize>, key: usize) -> SharedPlayback {
        cache.get_or_load::<InputError>(key, ants(), || Ok(idle_replay(1))).unwrap()
    }

    #[test]
    fn the_playback_that_was_used_longest_ago_makes_room() {
        let cache = PlaybackCache::default();
        let first = load(&cache, 0);
        let second = load(&cache, 1);
        load(&cache, 0);
        for key in 2..=MAX_PLAYBACKS.get() {
            load(&cache, key);
        }
        assert!(Arc::ptr_eq(&first, &load(&cache, 0)));
        assert!(!Arc::ptr_eq(&second, &load(&cache, 1)));
    }

    #[test]
    fn a_replay_that_could_not_be_read_is_tried_again() {
        let cache = PlaybackCache::default();
        let failed = cache.get_or_load(0, ants(), || Err(InputError::new("not there yet")));
        assert!(failed.is_err());
        assert_eq!(lock(&load(&cache, 0)).header().game, "ants");
    }
}
