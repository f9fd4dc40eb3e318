//! The arena's mail: what it is sent, and what it sends.

use std::sync::Arc;

use botyard_aos::{Content, Id, Message, Network, Timing};
use botyard_core::{Rng, Seed};

use super::Account;

/// The id that the AO tutorial gives the game.
pub const ARENA: Id = Id::fixed(b"3HSmhQ-lHaCQlOKtq5GDgbVQXQ6mWIp40uUASAG13Xk");

#[derive(Debug, Clone)]
pub struct Post {
    /// The time of the event that the arena is dealing with.
    pub clock: u64,
    pub to_processes: Network,
    /// A message's `to` is the id under which the arena was addressed.
    pub to_arena: Network,
}

impl Post {
    pub fn new(timing: Timing, seed: Seed) -> Self {
        let network = |purpose| Network::new(timing, Rng::new(seed, purpose));
        Self {
            clock: 0,
            to_processes: network("network"),
            to_arena: network("network to the arena"),
        }
    }

    pub fn tell(&mut self, account: &Account, content: impl Into<Arc<Content>>) {
        self.send(account.alias.unwrap_or(ARENA), account, content.into());
    }

    /// From the id that was asked, and with its reference, so that `Send(…).receive()` works.
    pub fn answer(&mut self, account: &Account, request: &Message, mut content: Content) {
        if let Some(reference) = request.content.tag("Reference") {
            content = content.with("X-Reference", reference);
        }
        self.send(request.to, account, content.into());
    }

    pub fn announce(&mut self, accounts: &[Account], event: &str, text: impl Into<String>) {
        let content =
            Arc::new(Content::action("Announcement").with("Event", event).with_data(text));
        accounts.iter().filter(|it| it.listens).for_each(|it| self.tell(it, content.clone()));
    }

    fn send(&mut self, shown: Id, account: &Account, content: Arc<Content>) {
        if !account.is_gone {
            self.to_processes.post(self.clock, [ARENA, account.id], [shown, account.id], content);
        }
    }
}
