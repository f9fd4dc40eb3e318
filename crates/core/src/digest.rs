//! Collecting the values that a match's digest covers.

use serde::Serialize;

/// Collects one link of the hash chain. Games name what they feed it, so that their types can
/// change without changing any digest.
#[derive(Debug, Default)]
pub struct Digester {
    pending: Vec<u8>,
}

impl Digester {
    pub fn number(&mut self, number: impl Into<i64>) {
        self.pending.extend(number.into().to_le_bytes());
    }

    /// Feeds the length of a list, which keeps its items apart from whatever follows.
    pub fn count(&mut self, count: usize) {
        self.number(count as i64);
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.count(bytes.len());
        self.pending.extend(bytes);
    }

    /// Hashes what was fed, and starts the next link with that hash.
    pub(crate) fn close_link(&mut self) -> blake3::Hash {
        let hash = blake3::hash(&self.pending);
        self.pending.clear();
        self.pending.extend(hash.as_bytes());
        hash
    }
}

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a game's types have a JSON form")
}
