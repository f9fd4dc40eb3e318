//! Finding a bot's processes, and taking samples of them.

use std::time::Instant;

use super::stopwatch::Sample;
use crate::activity::Activity;
use crate::platform::{self, ProcessTree};

/// Where a bot's processes are.
#[derive(Debug, Clone)]
pub enum Location {
    /// They are on another machine.
    Elsewhere,
    /// They listen at this port of this machine, and have not been found yet.
    Port(u16),
    /// They are on this machine, and this user cannot see them, or this system does not tell.
    Hidden,
    Tree(ProcessTree),
}

impl Location {
    pub fn sample(&mut self) -> Sample {
        if let Self::Port(port) = *self
            && let Some(listener) = platform::listener_at(port)
        {
            *self = listener.holder().map_or(Self::Hidden, Self::Tree);
        }
        let bot = match self {
            Self::Tree(tree) => tree.activity(),
            _ => Activity::default(),
        };
        Sample { bot, referee: platform::own_thread_times(), at: Instant::now() }
    }
}
