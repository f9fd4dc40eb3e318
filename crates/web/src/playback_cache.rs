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
