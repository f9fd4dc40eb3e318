//! What a player can do, and in which part of its turn.

use serde::{Deserialize, Serialize};

use super::Position;
use crate::graph::Node;

/// A command whose names have been looked up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Moves the unit with this serial to a node.
    Move(u32, Node),
    BuyUpgrade(u32),
    BuyTown(Node),
    /// Buys a unit of the type with this id on a node.
    BuyUnit(u32, Node),
    Pass,
}

/// A part of a turn. A turn goes through these in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Moves,
    Upgrades,
    Towns,
    Units,
    Over,
}

impl Action {
    pub fn phase(self) -> Phase {
        match self {
            Self::Move(..) => Phase::Moves,
            Self::BuyUpgrade(_) => Phase::Upgrades,
            Self::BuyTown(_) => Phase::Towns,
            Self::BuyUnit(..) => Phase::Units,
            Self::Pass => Phase::Over,
        }
    }
}

impl Position {
    /// What an action costs, or 0 for what is not on sale.
    pub fn price(&self, action: Action) -> u32 {
        match action {
            Action::BuyUpgrade(id) => self.settings.upgrade(id).map_or(0, |upgrade| upgrade.price),
            Action::BuyTown(_) => self.settings.town_price,
            Action::BuyUnit(kind, _) => self.settings.unit_type(kind).map_or(0, |unit| unit.price),
            Action::Move(..) | Action::Pass => 0,
        }
    }

    /// Carries out a purchase that the player can pay for. Bots plan with this too.
    pub fn buy(&mut self, seat: usize, purchase: Action) {
        self.players[seat].money -= self.price(purchase);
        match purchase {
            Action::BuyUpgrade(id) => self.players[seat].upgrades.push(id),
            Action::BuyTown(node) => self.towns[node] = Some(seat),
            Action::BuyUnit(kind, node) => self.players[seat].recruit(kind, node),
            Action::Move(..) | Action::Pass => {}
        }
    }
}
