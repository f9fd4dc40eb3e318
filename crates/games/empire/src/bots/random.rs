use botyard_core::Rng;

use super::{Basket, Strategy};
use crate::rules::{Action, Position, Turn};

pub struct Random(pub Rng);

impl Strategy for Random {
    fn moves(&mut self, position: &Position, turn: &Turn) -> Vec<Action> {
        let units = position.players[turn.seat].units.iter();
        let wander = units.filter(|unit| turn.steps_left(position, unit) > 0).filter_map(|unit| {
            let to = self.0.pick(position.graph.neighbours(unit.node))?;
            self.0.one_in(2).then_some(Action::Move(unit.serial, to))
        });
        wander.collect()
    }

    fn purchases(&mut self, position: &Position, turn: &Turn) -> Vec<Action> {
        let (seat, settings) = (turn.seat, &position.settings);
        let land = Vec::from_iter(position.towns_of(seat).chain(position.territory_of(seat)));
        let mut wishes =
            Vec::from_iter(settings.upgrades.iter().map(|it| Action::BuyUpgrade(it.upgradeid)));
        wishes.extend(position.players[seat].units.iter().map(|unit| Action::BuyTown(unit.node)));
        for unit in &settings.units {
            wishes.extend(self.0.pick(&land).map(|node| Action::BuyUnit(unit.unitid, node)));
        }
        let mut basket = Basket::new(position, seat);
        for _ in 0..wishes.len() {
            self.0.pick(&wishes).map(|wish| basket.add(wish));
        }
        basket.purchases
    }
}
