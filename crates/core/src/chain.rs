//! A hash chain over a match: its setup, then each input and the state after it.

use crate::digest::to_json;
use crate::{Digester, Rules, Setup};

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
