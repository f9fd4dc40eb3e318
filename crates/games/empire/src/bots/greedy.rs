//! Sends each unit to the nearest free site or enemy, and buys what it can. It counts no odds.

use botyard_core::Rng;

use super::{PurchasePlan, Strategy};
use crate::graph::{Node, PerNode};
use crate::rules::{Action, Position, Turn};

/// The built-in bot `greedy`.
pub struct Greedy(pub Rng);

/// Whether there is room for a town on a node.
fn is_site(position: &Position, node: Node) -> bool {
    position.town_in_the_way(node).is_none()
}

/// The way to the nearest enemy, or to the nearest site that no unit has claimed.
fn goals(position: &Position, seat: usize) -> PerNode<u32> {
    let graph = &position.graph;
    let holders = position.holders();
    let is_claimed = |node| {
        let mut around = graph.neighbours(node).iter().copied().chain([node]);
        around.any(|near| holders[near] == Some(seat) && is_site(position, near))
    };
    let is_goal = |&node: &Node| {
        let is_enemy = holders[node].or(position.towns[node]).is_some_and(|owner| owner != seat);
        is_enemy || is_site(position, node) && !is_claimed(node)
    };
    graph.distances(graph.nodes().filter(is_goal))
}

impl Strategy for Greedy {
    fn moves(&mut self, position: &Position, turn: &Turn) -> Vec<Action> {
        let goals = goals(position, turn.seat);
        let mut settled = Vec::new();
        let mut moves = Vec::new();
        for unit in &position.players[turn.seat].units {
            if is_site(position, unit.node) && !settled.contains(&unit.node) {
                settled.push(unit.node);
            } else if turn.steps_left(position, unit) > 0 {
                let ways = position.graph.neighbours(unit.node).iter().copied();
                let nearer = Vec::from_iter(ways.filter(|&to| goals[to] < goals[unit.node]));
                if let Some(to) = self.0.pick(&nearer) {
                    moves.push(Action::Move(unit.serial, to));
                }
            }
        }
        moves
    }

    fn purchases(&mut self, position: &Position, turn: &Turn) -> Vec<Action> {
        let seat = turn.seat;
        let settings = &position.settings;
        let mut plan = PurchasePlan::new(position, seat);
        for unit in &position.players[seat].units {
            if is_site(&plan.position, unit.node) && !plan.add(Action::BuyTown(unit.node)) {
                return plan.purchases;
            }
        }
        // An upgrade may take half of the money.
        for upgrade in &settings.upgrades {
            if 2 * upgrade.price <= plan.money() {
                plan.add(Action::BuyUpgrade(upgrade.upgradeid));
            }
        }
        let goals = goals(&plan.position, seat);
        let Some(front) = plan.position.towns_of(seat).min_by_key(|&town| goals[town]) else {
            return plan.purchases;
        };
        let mut kinds = Vec::from_iter(&settings.units);
        kinds.sort_by_key(|kind| std::cmp::Reverse((kind.speed > 0, kind.attack_power)));
        // It buys the strongest unit that it can, for as long as it can.
        while kinds.iter().any(|kind| plan.add(Action::BuyUnit(kind.unitid, front))) {}
        plan.purchases
    }
}
