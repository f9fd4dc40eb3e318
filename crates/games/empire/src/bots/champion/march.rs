//! Placing the units that have moves left, by trying changes until none helps.

use super::settling;
use super::survey::{Reach, Survey, Troop};
use super::weights::{DENIAL, SETTLER_STEP, SOLDIER_STEP};
use crate::graph::{Node, PerNode};
use crate::rules::{Action, Turn};

const PASSES: usize = 3;
/// A smaller gain is rounding.
const NOTICEABLE: f32 = 0.001;

struct Marcher {
    troop: Troop,
    reach: Reach,
    /// Where it can end the turn, and how much nearer to its goal that is.
    choices: Vec<(Node, f32)>,
    at: Node,
}

impl Marcher {
    fn pull(&self, to: Node) -> Option<f32> {
        self.choices.iter().find(|(node, _)| *node == to).map(|&(_, pull)| pull)
    }
}

struct March<'a> {
    survey: &'a Survey<'a>,
    marchers: Vec<Marcher>,
    /// The indexes of the marchers on each node.
    stacks: PerNode<Vec<usize>>,
    /// What each node is worth with its stack.
    values: PerNode<f32>,
}

pub fn plan(survey: &Survey, turn: &Turn) -> Vec<Action> {
    let mut march = March::new(survey, turn);
    let graph = &survey.position.graph;
    let mut in_range = graph.per_node(|_| Vec::new());
    for (index, marcher) in march.marchers.iter().enumerate() {
        marcher.choices.iter().for_each(|&(node, _)| in_range[node].push(index));
    }
    for _ in 0..PASSES {
        let mut improved = false;
        for node in graph.nodes() {
            for &index in &in_range[node] {
                improved |= march.try_sending(&[index], node);
            }
            // A stack can stand where one unit cannot, and can leave only as a whole.
            let mut group = in_range[node].clone();
            group.sort_by_key(|&index| march.marchers[index].at);
            let stacks = Vec::from_iter(
                group.chunk_by(|&a, &b| march.marchers[a].at == march.marchers[b].at),
            );
            for group in stacks.into_iter().chain([&group[..]]).filter(|group| group.len() > 1) {
                improved |= march.try_sending(group, node);
            }
        }
        if !improved {
            break;
        }
    }
    let orders = march.marchers.iter().zip(survey.own_units());
    orders.flat_map(|(marcher, unit)| marcher.reach.moves(unit, marcher.at)).collect()
}

impl<'a> March<'a> {
    fn new(survey: &'a Survey, turn: &Turn) -> Self {
        let (position, front) = (survey.position, survey.front());
        let errands = settling::plan(survey).errands;
        let is_blocked = |node| survey.is_enemy(survey.holders[node].or(position.towns[node]));
        let mut stacks = position.graph.per_node(|_| Vec::new());
        let marchers = survey.own_units().iter().enumerate().map(|(index, unit)| {
            let troop = survey.troop(unit.kind);
            let errand = errands.iter().find(|errand| errand.settler == index);
            let pull = |node| match errand {
                Some(errand) => {
                    SETTLER_STEP * (errand.way[unit.node] as f32 - errand.way[node] as f32)
                }
                None => SOLDIER_STEP * troop.worth * (front[unit.node] - front[node]),
            };
            let reach =
                Reach::new(position, unit.node, turn.steps_left(position, unit), is_blocked);
            let open = reach.nodes().filter(|&node| node == unit.node || !is_blocked(node));
            stacks[unit.node].push(index);
            Marcher {
                troop,
                choices: open.map(|node| (node, pull(node))).collect(),
                reach,
                at: unit.node,
            }
        });
        let marchers = marchers.collect();
        let mut march = Self { survey, marchers, stacks, values: position.graph.per_node(|_| 0.0) };
        march.values = position.graph.per_node(|node| march.value(node));
        march
    }

    fn value(&self, node: Node) -> f32 {
        let (survey, stack) = (self.survey, &self.stacks[node]);
        let denies = !stack.is_empty() && survey.is_enemy(survey.position.territory(node));
        let denial = if denies { DENIAL } else { 0.0 };
        if !survey.is_threatened(node) {
            return denial;
        }
        denial
            - survey.danger(node, &Vec::from_iter(stack.iter().map(|&it| self.marchers[it].troop)))
    }

    /// Sends as many of the group, from its start, as does the most good.
    fn try_sending(&mut self, group: &[usize], to: Node) -> bool {
        let (mut sent, mut gain) = (Vec::new(), 0.0);
        let (mut best_count, mut best_gain) = (0, NOTICEABLE);
        for &index in group {
            let marcher = &self.marchers[index];
            let from = marcher.at;
            let (Some(there), Some(here), true) =
                (marcher.pull(to), marcher.pull(from), from != to)
            else {
                continue;
            };
            let before = [self.values[from], self.values[to]];
            self.place(index, to);
            (self.values[from], self.values[to]) = (self.value(from), self.value(to));
            gain += there - here + self.values[from] + self.values[to] - before[0] - before[1];
            sent.push((index, from, before));
            if gain > best_gain {
                (best_count, best_gain) = (sent.len(), gain);
            }
        }
        for (index, from, before) in sent.drain(best_count..).rev() {
            self.place(index, from);
            [self.values[from], self.values[to]] = before;
        }
        best_count > 0
    }

    fn place(&mut self, index: usize, to: Node) {
        let from = std::mem::replace(&mut self.marchers[index].at, to);
        self.stacks[from].retain(|&other| other != index);
        self.stacks[to].push(index);
    }
}
