//! The messages on their way to and from the arena, and between the other processes.

use std::sync::Arc;

use botyard_aos::{Content, Id, Message, Timing, VirtualNetwork};
use botyard_core::{Rng, Seed};

use super::account::Account;

/// The arena's id, which is the one that the AO tutorial gives the game.
pub const ARENA: Id = Id::fixed(b"3HSmhQ-lHaCQlOKtq5GDgbVQXQ6mWIp40uUASAG13Xk");

/// The network as the arena sees it.
#[derive(Debug, Clone)]
pub struct ArenaNetwork {
    /// The time of the event that the arena is dealing with.
    pub clock: u64,
    /// The messages to every process but the arena.
    pub to_processes: VirtualNetwork,
    /// The messages to the arena. The `to` of each is the id under which the arena was addressed.
    pub to_arena: VirtualNetwork,
}

impl ArenaNetwork {
    pub fn new(timing: Timing, seed: Seed, clock: u64) -> Self {
        Self {
            clock,
            to_processes: VirtualNetwork::new(timing, Rng::new(seed, "network")),
            to_arena: VirtualNetwork::new(timing, Rng::new(seed, "network to the arena")),
        }
    }

    /// Sends a message from the arena, under the id by which the process knows it.
    pub fn tell(&mut self, account: &Account, content: impl Into<Arc<Content>>) {
        self.send(account.alias.unwrap_or(ARENA), account, content.into());
    }

    /// Answers from the id that was asked, with the reference that `Send(…).receive()` waits for.
    pub fn answer(&mut self, account: &Account, request: &Message, mut content: Content) {
        if let Some(reference) = request.content.tag("Reference") {
            content = content.with("X-Reference", reference);
        }
        self.send(request.to, account, content.into());
    }

    /// Tells every account that listens.
    pub fn announce(&mut self, accounts: &[Account], event: &str, text: impl Into<String>) {
        let content = Content::action("Announcement").with("Event", event).with_data(text);
        let content = Arc::new(content);
        for account in accounts {
            if account.listens {
                self.tell(account, content.clone());
            }
        }
    }

    fn send(&mut self, shown_sender: Id, account: &Account, content: Arc<Content>) {
        if !account.is_gone {
            let ends = [ARENA, account.id];
            self.to_processes.post(self.clock, ends, [shown_sender, account.id], content);
        }
    }
}
