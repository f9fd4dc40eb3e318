//! Where the user's process plays: in an arena in this program, or at a host.

use std::time::Duration;

use super::error::PromptError;
use super::local_arena::LocalArena;
use super::remote_arena::RemoteArena;
use crate::referee::Mailbox;
use crate::rules::Account;

/// How often, in real time, the prompt moves the arena on and looks for messages.
pub const TICK: Duration = Duration::from_millis(25);

/// The arena that the user's process plays in.
pub enum ArenaConnection<'a> {
    Local(Box<LocalArena<'a>>),
    Remote(RemoteArena),
}

impl ArenaConnection<'_> {
    pub fn mailbox(&self) -> &Mailbox {
        match self {
            Self::Local(local) => &local.mailbox,
            Self::Remote(remote) => remote.mailbox(),
        }
    }

    pub fn is_stopped(&self) -> bool {
        match self {
            Self::Local(local) => local.arena.is_stopped(),
            Self::Remote(remote) => remote.is_stopped(),
        }
    }

    /// The time by the arena's virtual clock.
    pub fn now(&self) -> u64 {
        match self {
            Self::Local(local) => local.arena.world().now(),
            Self::Remote(remote) => remote.now(),
        }
    }

    /// A sentence that tells the user where the arena is.
    pub fn describe(&self) -> String {
        match self {
            Self::Local(local) => {
                let wait = local.arena.world().settings().wait;
                format!(
                    "An arena runs here, and its next round starts in {wait}; .wait skips ahead."
                )
            }
            Self::Remote(remote) => format!("Connected to {}.", remote.url()),
        }
    }

    /// The account that a later run starts from. A host keeps its accounts itself.
    pub fn account(&self) -> Option<Account> {
        match self {
            Self::Local(local) => local.account(),
            Self::Remote(_) => None,
        }
    }

    /// A time that is long enough for a message to arrive and be answered.
    pub fn round_trip(&self) -> Duration {
        let on_the_network = match self {
            Self::Local(local) => 3 * local.arena.world().settings().latency.0,
            Self::Remote(_) => Duration::ZERO,
        };
        on_the_network + 4 * TICK
    }

    /// Lets a local arena's clock move on by so much more virtual time.
    pub fn allow_time(&mut self, time: Duration) {
        if let Self::Local(local) = self {
            local.unplayed_time += time;
        }
    }

    /// Plays a time slice if one is due, and gives what there is to tell the user about it.
    pub async fn play_slice(&mut self) -> Result<Option<Vec<String>>, PromptError> {
        match self {
            Self::Local(local) => Ok(local.play_slice().await?),
            Self::Remote(remote) => {
                remote.check_not_sent_away()?;
                Ok(None)
            }
        }
    }
}
