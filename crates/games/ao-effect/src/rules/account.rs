//! What the arena keeps about each process from round to round.

use botyard_aos::Id;
use serde::{Deserialize, Serialize};

/// The tokens that a process pays to play a round.
pub const STAKE: u64 = 1000;

/// A process's tokens and its registration.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    pub id: Id,
    pub balance: u64,
    /// Whether it is sent the announcements.
    pub listens: bool,
    /// Whether it is expected in the next round. It is ejected if it has not paid by then.
    pub is_registered: bool,
    /// What it has paid for the next round.
    pub stake: Option<u64>,
    /// The id under which it last addressed the arena, if that is not the real one.
    pub alias: Option<Id>,
    /// Whether its process has left during the round.
    pub is_gone: bool,
}

impl Account {
    pub fn new(id: Id) -> Self {
        Self {
            id,
            balance: 0,
            listens: false,
            is_registered: false,
            stake: None,
            alias: None,
            is_gone: false,
        }
    }

    pub(super) fn deposit(&mut self, quantity: u64) {
        self.balance = self.balance.saturating_add(quantity);
    }

    pub(super) fn unregister(&mut self) {
        self.listens = false;
        self.is_registered = false;
    }
}
