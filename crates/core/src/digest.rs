//! A hash chain over a match: its setup, then each input and the state after it.

use serde::Serialize;

use crate::{Rules, Setup};

/// Collects one link of the chain. Games name what they feed it, so that their types can change
/// without changing any digest.
#[derive(Debug, Default)]
pub struct Digester {
    pending: Vec<u8>,
}

impl Digester {
    pub fn number(&mut self, number: impl Into<i64>) {
        self.pending.extend(number.into().to_le_bytes());
    }

    /// The length of a list, which keeps its items apart from whatever follows.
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

/// The one chain that both recording and verifying walk along.
pub(crate) struct Chain {
    digester: Digester,
    head: blake3::Hash,
}

impl Chain {
    pub fn start<R: Rules>(setup: &Setup<R>, state: &R) -> Self {
        let mut digester = Digester::default();
        digester.bytes(to_json(&setup.map).as_bytes());
        R::digest_settings(&setup.settings, &mut digester);
        state.digest_state(&mut digester);
        let head = digester.close_link();
        Self { digester, head }
    }

    /// Adds an input and the state after it, and gives the short check that a replay stores.
    pub fn extend(&mut self, input_json: &str, state: &impl Rules) -> u32 {
        self.digester.bytes(input_json.as_bytes());
        state.digest_state(&mut self.digester);
        self.head = self.digester.close_link();
        let [a, b, c, d, ..] = *self.head.as_bytes();
        u32::from_be_bytes([a, b, c, d])
    }

    pub fn digest(&self) -> String {
        self.head.to_hex().to_string()
    }
}

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a game's types have a JSON form")
}
