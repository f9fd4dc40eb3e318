//! Purchases that a strategy has chosen and not yet made.

use crate::rules::{Action, Position, Turn};

/// A list of legal purchases, with the position that they lead to.
pub struct PurchasePlan {
    pub position: Position,
    pub seat: usize,
    pub purchases: Vec<Action>,
}

impl PurchasePlan {
    pub fn new(position: &Position, seat: usize) -> Self {
        Self { position: position.clone(), seat, purchases: Vec::new() }
    }

    pub fn money(&self) -> u32 {
        self.position.players[self.seat].money
    }

    /// Adds a purchase if it is legal, and tells whether it was.
    pub fn add(&mut self, purchase: Action) -> bool {
        let is_legal = self.position.price(purchase) <= self.money()
            && Turn::of(self.seat).check(&self.position, purchase).is_ok();
        if is_legal {
            self.position.buy(self.seat, purchase);
            self.purchases.push(purchase);
        }
        is_legal
    }
}
