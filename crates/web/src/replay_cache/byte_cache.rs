//! A cache that is bounded by the bytes of its values.

use std::hash::Hash;
use std::sync::Mutex;

use botyard_core::lock;
use lru::LruCache;

/// What an entry takes besides its value, so that empty values cannot fill the memory.
const ENTRY_BYTES: usize = 512;

/// Keeps the values that were used last. The latest stays even if it is over the limit by itself.
pub struct ByteCache<Key, Value> {
    max_bytes: usize,
    state: Mutex<CacheState<Key, Value>>,
}

struct CacheState<Key, Value> {
    /// Each value with its bytes.
    entries: LruCache<Key, (Value, usize)>,
    bytes: usize,
}

impl<Key: Eq + Hash, Value: Clone> ByteCache<Key, Value> {
    pub fn new(max_bytes: usize) -> Self {
        let state = CacheState { entries: LruCache::unbounded(), bytes: 0 };
        Self { max_bytes, state: Mutex::new(state) }
    }

    pub fn get(&self, key: &Key) -> Option<Value> {
        lock(&self.state).entries.get(key).map(|(value, _)| value.clone())
    }

    /// Whether the key is there. That counts as a use.
    pub fn contains(&self, key: &Key) -> bool {
        lock(&self.state).entries.get(key).is_some()
    }

    pub fn insert(&self, key: Key, value: Value, bytes: usize) {
        let bytes = bytes + ENTRY_BYTES;
        let mut state = lock(&self.state);
        let mut removed = Vec::from_iter(state.entries.put(key, (value, bytes)));
        state.bytes += bytes;
        state.bytes -= removed.first().map_or(0, |(_, bytes)| *bytes);
        while state.bytes > self.max_bytes && state.entries.len() > 1 {
            let (_, oldest) = state.entries.pop_lru().expect("there are two entries");
            state.bytes -= oldest.1;
            removed.push(oldest);
        }
        // Freeing large values takes time, in which no request should wait for the lock.
        drop(state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(cache: &ByteCache<u8, ()>) -> Vec<u8> {
        (0..10).filter(|key| cache.contains(key)).collect()
    }

    #[test]
    fn the_value_that_was_used_longest_ago_makes_room() {
        let cache = ByteCache::new(35_000);
        for key in [0, 1, 1, 2] {
            cache.insert(key, (), 10_000);
        }
        cache.get(&0);
        cache.insert(3, (), 10_000);
        assert_eq!(kept(&cache), [0, 2, 3]);
    }

    #[test]
    fn a_value_over_the_limit_stays_only_until_the_next() {
        let cache = ByteCache::new(35_000);
        cache.insert(0, (), 1);
        cache.insert(1, (), 99_000);
        assert_eq!(kept(&cache), [1]);
        cache.insert(2, (), 1);
        assert_eq!(kept(&cache), [2]);
    }
}
