//! The state of a match.

use botyard_core::{End, Rng};

use super::{Action, Phase, Position, Refusal, Turn};
use crate::graph::Node;

/// A match ends here whatever the round, so that its replay can still be opened.
const MAX_REQUESTS: u32 = 1_000_000;

/// What the rules keep on a player and do not show.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct HiddenState {
    /// The hundredths of money that it has besides its whole money.
    pub(super) change: u32,
    /// The turns in a row that it has missed.
    pub(super) misses: u32,
    /// The number of the request that put it out; 0 for all that fail round 0.
    pub(super) out_since: Option<u32>,
}

/// One attack. Its chance of winning was `attack / (attack + defense)`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fight {
    pub attack: u32,
    pub defense: u32,
    pub won: bool,
}

/// A command that was carried out, and what came of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ExecutedCommand {
    pub seat: usize,
    pub action: Action,
    /// Where a unit moved from.
    pub from: Option<Node>,
    pub fight: Option<Fight>,
    /// The seat that lost a town by it.
    pub taken_from: Option<usize>,
}

/// The state of a match between two requests.
#[derive(Debug, Clone)]
pub struct World {
    pub(super) position: Position,
    pub(super) turn: Turn,
    /// What the rules keep on each player, in seat order.
    pub(super) hidden: Vec<HiddenState>,
    /// The commands that were refused in this turn.
    pub(super) failures: u32,
    /// What came of this turn's latest command.
    pub(super) status: Option<Result<(), Refusal>>,
    /// The command that the latest input carried out, if any.
    pub(super) executed: Option<ExecutedCommand>,
    /// The number of inputs so far.
    pub(super) requests: u32,
    pub(super) is_past_last_round: bool,
    pub(super) rng: Rng,
}

impl World {
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The turn under way. In round 0 too, it says who is asked next.
    pub fn turn(&self) -> &Turn {
        &self.turn
    }

    /// What came of this turn's latest command, if it has had one.
    pub fn status(&self) -> Option<&Result<(), Refusal>> {
        self.status.as_ref()
    }

    /// The command that the latest input carried out, if any.
    pub fn last_executed(&self) -> Option<ExecutedCommand> {
        self.executed
    }

    pub fn has_just_gone_out(&self, seat: usize) -> bool {
        self.hidden[seat].out_since == Some(self.requests)
    }

    pub fn is_out(&self, seat: usize) -> bool {
        self.hidden[seat].out_since.is_some()
    }

    /// How the match has ended, if it has.
    pub(super) fn ending(&self) -> Option<End> {
        // Nobody wins before it has given its own name.
        if self.position.round == 0 && self.turn.phase != Phase::Over {
            return None;
        }
        let players_left = self.hidden.iter().filter(|hidden| hidden.out_since.is_none()).count();
        match players_left {
            0 => Some(End::AllOut),
            1 => Some(End::LastStanding),
            _ if self.is_past_last_round || self.requests >= MAX_REQUESTS => Some(End::RoundLimit),
            _ => None,
        }
    }
}
