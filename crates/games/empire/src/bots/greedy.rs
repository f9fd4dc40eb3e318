//! Sends each unit to the nearest free site or enemy, and buys what it can. It counts no odds.

use botyard_core::Rng;

use super::{Basket, Strategy};
use crate::graph::{Node, PerNode};
use crate::rules::{Action, Position, Turn};

pub struct Greedy(pub Rng);

fn is_site(position: &Position, node: Node) -> bool {
    position.town_in_the_way(node).is_none()
}

/// The way to the nearest enemy, or to the nearest site that no unit has claimed.
fn goals(position: &Position, seat: usize) -> PerNode<u32> {
    let (graph, holders) = (&position.graph, position.holders());
    let is_claimed = |node| {
        let mut around = graph.neighbours(node).iter().copied().chain([node]);
        around.any(|near| holders[near] == Some(seat) && is_site(position, near))
    };
    graph.distances(graph.nodes().filter(|&node| {
        let is_enemy = holders[node].or(position.towns[node]).is_some_and(|owner| owner != seat);
        is_enemy || is_site(position, node) && !is_claimed(node)
    }))
}

impl Strategy for Greedy {
    fn moves(&mut self, position: &Position, turn: &Turn) -> Vec<Action> {
        let goals = goals(position, turn.seat);
        let (mut settled, mut moves) = (Vec::new(), Vec::new());
        for unit in &position.players[turn.seat].units {
            if is_site(position, unit.node) && !settled.contains(&unit.node) {
                settled.push(unit.node);
            } else if turn.steps_left(position, unit) > 0 {
                let ways = position.graph.neighbours(unit.node).iter().copied();
                let nearer = Vec::from_iter(ways.filter(|&to| goals[to] < goals[unit.node]));
                moves.extend(self.0.pick(&nearer).map(|to| Action::Move(unit.serial, to)));
            }
        }
        moves
    }

    fn purchases(&mut self, position: &Position, turn: &Turn) -> Vec<Action> {
        let (seat, settings) = (turn.seat, &position.settings);
        let mut basket = Basket::new(position, seat);
        for unit in &position.players[seat].units {
            if is_site(&basket.position, unit.node) && !basket.add(Action::BuyTown(unit.node)) {
                return basket.purchases;
            }
        }
        // An upgrade may take half of the money.
        for upgrade in &settings.upgrades {
            if 2 * upgrade.price <= basket.money() {
                basket.add(Action::BuyUpgrade(upgrade.upgradeid));
            }
        }
        let goals = goals(&basket.position, seat);
        let front = basket.position.towns_of(seat).min_by_key(|&town| goals[town]);
        let mut kinds = Vec::from_iter(&settings.units);
        kinds.sort_by_key(|kind| std::cmp::Reverse((kind.speed > 0, kind.attack_power)));
        while let Some(front) = front
            && kinds.iter().any(|kind| basket.add(Action::BuyUnit(kind.unitid, front)))
        {}
        basket.purchases
    }
}
