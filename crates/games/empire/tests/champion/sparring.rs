//! Opponents with one idea each.

use botyard_empire::bots::{PurchasePlan, Strategy};
use botyard_empire::{Action, PerNode, Position, Turn};

/// Spends everything on the unit with the most attack, and sends each at the nearest enemy town.
pub struct Rush {
    /// It expands until it has this many towns, wherever its units pass a site.
    pub towns: usize,
}

fn to_enemy_towns(position: &Position, seat: usize) -> PerNode<u32> {
    let is_enemy = |&node: &_| position.towns[node].is_some_and(|owner| owner != seat);
    position.graph.distances(position.graph.nodes().filter(is_enemy))
}

impl Strategy for Rush {
    fn moves(&mut self, position: &Position, turn: &Turn) -> Vec<Action> {
        let way = to_enemy_towns(position, turn.seat);
        let mut moves = Vec::new();
        for unit in &position.players[turn.seat].units {
            let neighbours = position.graph.neighbours(unit.node);
            if let Some(&to) = neighbours.iter().min_by_key(|&&node| way[node]) {
                moves.push(Action::Move(unit.serial, to));
            }
        }
        moves
    }

    fn purchases(&mut self, position: &Position, turn: &Turn) -> Vec<Action> {
        let seat = turn.seat;
        let way = to_enemy_towns(position, seat);
        let mut plan = PurchasePlan::new(position, seat);
        for unit in &position.players[seat].units {
            if plan.position.towns_of(seat).count() < self.towns {
                plan.add(Action::BuyTown(unit.node));
            }
        }
        let mut land = Vec::from_iter(position.towns_of(seat).chain(position.territory_of(seat)));
        land.sort_by_key(|&node| way[node]);
        let mut kinds = position.settings.units.clone();
        kinds.sort_by_key(|kind| std::cmp::Reverse(kind.attack_power));
        let purchases = land
            .iter()
            .flat_map(|&at| kinds.iter().map(move |kind| Action::BuyUnit(kind.unitid, at)));
        while purchases.clone().any(|purchase| plan.add(purchase)) {}
        if plan.position.room_for_units(seat) == 0 && self.towns > 1 {
            for upgrade in [1, 4].map(Action::BuyUpgrade) {
                plan.add(upgrade);
            }
        }
        plan.purchases
    }
}
