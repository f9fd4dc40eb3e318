//! Gives legal commands at random.

use botyard_core::Rng;

use super::{PurchasePlan, Strategy};
use crate::rules::{Action, Position, Turn};

/// The built-in bot `random`.
pub struct Random(pub Rng);

impl Strategy for Random {
    fn moves(&mut self, position: &Position, turn: &Turn) -> Vec<Action> {
        let mut moves = Vec::new();
        for unit in &position.players[turn.seat].units {
            if turn.steps_left(position, unit) > 0
                && let Some(to) = self.0.pick(position.graph.neighbours(unit.node))
                && self.0.one_in(2)
            {
                moves.push(Action::Move(unit.serial, to));
            }
        }
        moves
    }

    fn purchases(&mut self, position: &Position, turn: &Turn) -> Vec<Action> {
        let seat = turn.seat;
        let settings = &position.settings;
        let land = Vec::from_iter(position.towns_of(seat).chain(position.territory_of(seat)));
        let mut options = Vec::new();
        for upgrade in &settings.upgrades {
            options.push(Action::BuyUpgrade(upgrade.upgradeid));
        }
        for unit in &position.players[seat].units {
            options.push(Action::BuyTown(unit.node));
        }
        for kind in &settings.units {
            if let Some(node) = self.0.pick(&land) {
                options.push(Action::BuyUnit(kind.unitid, node));
            }
        }
        let mut plan = PurchasePlan::new(position, seat);
        for _ in 0..options.len() {
            if let Some(purchase) = self.0.pick(&options) {
                plan.add(purchase);
            }
        }
        plan.purchases
    }
}
