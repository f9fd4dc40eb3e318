//! Placing the units that have moves left, by trying changes until none helps.

use super::analysis::{Analysis, UnitStats};
use super::expansion::{self, SettlerOrder};
use super::reach::Reach;
use super::weights::{DENIAL, SETTLER_STEP, SOLDIER_STEP};
use crate::graph::{Node, PerNode};
use crate::rules::{Action, Turn, Unit};

/// The most times that every node is tried.
const PASSES: usize = 3;
/// The least gain that counts. A smaller one is rounding.
const MIN_GAIN: f32 = 0.001;

/// One of the player's units, and where it could go.
struct Mover {
    stats: UnitStats,
    reach: Reach,
    /// Each node where it can end the turn, with the worth of the progress towards its goal.
    choices: Vec<(Node, f32)>,
    /// Where the placement has it now.
    at: Node,
}

impl Mover {
    /// A unit with an order heads for its site, and any other for the front.
    fn new(
        analysis: &Analysis,
        turn: &Turn,
        unit: &Unit,
        order: Option<&SettlerOrder>,
        front: &PerNode<f32>,
    ) -> Self {
        let position = analysis.position;
        let stats = analysis.stats(unit.kind);
        let progress = |node| match order {
            Some(order) => SETTLER_STEP * (order.way[unit.node] as f32 - order.way[node] as f32),
            None => SOLDIER_STEP * stats.worth * (front[unit.node] - front[node]),
        };
        let is_blocked = |node| analysis.is_enemy(analysis.owner(node));
        let reach = Reach::new(position, unit.node, turn.steps_left(position, unit), is_blocked);
        let open = reach.nodes().filter(|&node| node == unit.node || !is_blocked(node));
        let choices = open.map(|node| (node, progress(node))).collect();
        Self { stats, reach, choices, at: unit.node }
    }

    fn progress(&self, to: Node) -> Option<f32> {
        let choice = self.choices.iter().find(|(node, _)| *node == to);
        choice.map(|&(_, progress)| progress)
    }
}

/// Where each of the player's units is to end the turn.
struct Placement<'a> {
    analysis: &'a Analysis<'a>,
    movers: Vec<Mover>,
    /// The indexes of the movers on each node.
    stacks: PerNode<Vec<usize>>,
    /// What each node is worth with its stack.
    values: PerNode<f32>,
}

/// What it takes to undo the sending of one mover.
struct Undo {
    index: usize,
    from: Node,
    from_value: f32,
    to_value: f32,
}

/// The moves that take every unit to its place.
pub fn plan(analysis: &Analysis, turn: &Turn) -> Vec<Action> {
    let mut placement = Placement::new(analysis, turn);
    let graph = &analysis.position.graph;
    let mut in_range = graph.per_node(|_| Vec::new());
    for (index, mover) in placement.movers.iter().enumerate() {
        for &(node, _) in &mover.choices {
            in_range[node].push(index);
        }
    }
    for _ in 0..PASSES {
        let mut improved = false;
        for node in graph.nodes() {
            improved |= placement.improve(node, &in_range[node]);
        }
        if !improved {
            break;
        }
    }
    let units = placement.movers.iter().zip(analysis.own_units());
    units.flat_map(|(mover, unit)| mover.reach.moves(unit, mover.at)).collect()
}

impl<'a> Placement<'a> {
    fn new(analysis: &'a Analysis, turn: &Turn) -> Self {
        let graph = &analysis.position.graph;
        let front = analysis.front();
        let orders = expansion::plan(analysis).orders;
        let mut stacks = graph.per_node(|_| Vec::new());
        let mut movers = Vec::with_capacity(analysis.own_units().len());
        for (index, unit) in analysis.own_units().iter().enumerate() {
            let order = orders.iter().find(|order| order.settler == index);
            movers.push(Mover::new(analysis, turn, unit, order, &front));
            stacks[unit.node].push(index);
        }
        let mut placement = Self { analysis, movers, stacks, values: graph.per_node(|_| 0.0) };
        placement.values = graph.per_node(|node| placement.value(node));
        placement
    }

    fn value(&self, node: Node) -> f32 {
        let analysis = self.analysis;
        let indexes = &self.stacks[node];
        let denies = !indexes.is_empty() && analysis.is_enemy(analysis.position.territory(node));
        let denial = if denies { DENIAL } else { 0.0 };
        if !analysis.is_threatened(node) {
            return denial;
        }
        let stack = Vec::from_iter(indexes.iter().map(|&index| self.movers[index].stats));
        denial - analysis.danger(node, &stack)
    }

    /// Tries to send the movers in range to a node, and tells whether that has helped.
    fn improve(&mut self, node: Node, in_range: &[usize]) -> bool {
        let mut improved = false;
        for &index in in_range {
            improved |= self.try_sending(&[index], node);
        }
        // A stack can stand where one unit cannot, and can leave only as a whole.
        let mut all = in_range.to_vec();
        all.sort_by_key(|&index| self.movers[index].at);
        let stacks = Vec::from_iter(all.chunk_by(|&a, &b| self.movers[a].at == self.movers[b].at));
        for group in stacks.into_iter().chain([all.as_slice()]) {
            if group.len() > 1 {
                improved |= self.try_sending(group, node);
            }
        }
        improved
    }

    /// Sends as many of the group, from its start, as does the most good.
    fn try_sending(&mut self, group: &[usize], to: Node) -> bool {
        let mut sent = Vec::new();
        let mut gain = 0.0;
        let mut best_count = 0;
        let mut best_gain = MIN_GAIN;
        for &index in group {
            let mover = &self.movers[index];
            let from = mover.at;
            if from == to {
                continue;
            }
            let Some(there) = mover.progress(to) else { continue };
            let Some(here) = mover.progress(from) else { continue };
            let from_value = self.values[from];
            let to_value = self.values[to];
            self.place(index, to);
            self.values[from] = self.value(from);
            self.values[to] = self.value(to);
            gain += there - here + self.values[from] + self.values[to] - from_value - to_value;
            sent.push(Undo { index, from, from_value, to_value });
            if gain > best_gain {
                best_count = sent.len();
                best_gain = gain;
            }
        }
        for undo in sent.drain(best_count..).rev() {
            self.place(undo.index, undo.from);
            self.values[undo.from] = undo.from_value;
            self.values[to] = undo.to_value;
        }
        best_count > 0
    }

    fn place(&mut self, index: usize, to: Node) {
        let from = std::mem::replace(&mut self.movers[index].at, to);
        self.stacks[from].retain(|&other| other != index);
        self.stacks[to].push(index);
    }
}
