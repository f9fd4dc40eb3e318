//! The time limits for a bot, and what becomes of one that misses them.

use std::time::Duration;

use botyard_link::{Clock, NoReply};

use crate::Wire;

/// All that the seats of one match have in common.
#[derive(Clone, Copy)]
pub struct SeatConfig {
    pub limits: ReplyLimits,
    pub wire: Wire,
    pub clock: Clock,
    /// Whether this is a check or a rerun. A seat then takes time to learn why things go wrong.
    pub is_check: bool,
    /// Whether built-in bots should take the time to draw their plans.
    pub wants_drawings: bool,
}

/// A game's time limits for replies, and the mistakes for which it removes a bot.
#[derive(Debug, Clone, Copy)]
pub struct ReplyLimits {
    /// The time for one reply.
    pub timeout: Duration,
    /// The time for a bot to start.
    pub startup: Duration,
    /// The time for all the replies of one turn, if a turn can have several.
    pub turn_limit: Option<TurnLimit>,
    pub forgives: Forgives,
    /// A bot is removed when it has missed this many turns in a row.
    pub misses_to_remove: u32,
    /// What a bot misses, in the singular, as in "missed 3 turns in a row".
    pub turn_name: &'static str,
    /// If this is set, a bot that misses its very first request is removed at once, with this
    /// reason: `it gave no name`. Otherwise that miss counts like any other.
    pub first_miss_reason: Option<&'static str>,
}

impl ReplyLimits {
    /// These time limits, with the usual patience for mistakes.
    pub fn new(timeout: Duration, startup: Duration) -> Self {
        Self {
            timeout,
            startup,
            turn_limit: None,
            forgives: Forgives::Silence,
            misses_to_remove: 3,
            turn_name: "turn",
            first_miss_reason: None,
        }
    }

    /// The most time that a reply can get, if it is the first of its turn.
    pub fn time_for_reply(&self) -> Duration {
        self.turn_limit.map_or(self.timeout, |limit| limit.time.min(self.timeout))
    }

    /// The same limits with `extra` added to each time limit.
    pub(crate) fn with_extra_time(mut self, extra: Duration) -> Self {
        self.timeout += extra;
        self.startup += extra;
        if let Some(limit) = &mut self.turn_limit {
            limit.time += extra;
        }
        self
    }
}

/// The time for all the replies of one turn.
#[derive(Debug, Clone, Copy)]
pub struct TurnLimit {
    pub time: Duration,
    /// The name of the setting that gives it.
    pub setting: &'static str,
}

/// Which mistakes a bot survives. Any other removes it at once.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Forgives {
    /// A late reply is a miss.
    Lateness,
    /// Any request that brings back no bytes is a miss.
    Silence,
    /// Any request that brings back no whole reply is a miss, and a bad reply is only refused.
    Everything,
}

impl Forgives {
    pub(super) fn allows(self, failure: &NoReply) -> bool {
        match self {
            Self::Lateness => matches!(failure, NoReply::Late(_)),
            Self::Silence => failure.bytes().is_none(),
            Self::Everything => true,
        }
    }
}
