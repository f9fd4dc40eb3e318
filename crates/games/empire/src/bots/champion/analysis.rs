//! What the champion reads from a position: who stands where, and who can attack where.

use std::collections::VecDeque;

use super::battle::{Combatant, forecast, sort_strongest_first};
use super::reach::Reach;
use super::weights::{
    ATTACK_EXPONENT, DEFENSE_EXPONENT, DETOUR_PER_DEFENDER, ENEMY_TOWN, LATER_THREAT,
    NEXT_TURN_THREAT, OWN_TOWN, SPEED_EXPONENT,
};
use crate::catalogue::UnitType;
use crate::graph::{Node, PerNode};
use crate::rules::{Position, Unit};

/// A unit's type, as far as it matters here.
#[derive(Debug, Clone, Copy)]
pub struct UnitStats {
    pub attack: f32,
    pub defense: f32,
    pub worth: f32,
}

impl UnitStats {
    pub fn of(kind: &UnitType) -> Self {
        // Unlike the system's, this power is the same on every machine.
        let power = |value: u32, exponent| libm::powf((value as f32).max(0.2), exponent);
        let worth = 4.0
            * power(kind.attack_power, ATTACK_EXPONENT)
            * power(kind.defense_level, DEFENSE_EXPONENT)
            * power(kind.speed, SPEED_EXPONENT);
        Self { attack: kind.attack_power as f32, defense: kind.defense_level as f32, worth }
    }

    pub fn attacking(self) -> Combatant {
        Combatant { strength: self.attack, worth: self.worth }
    }
}

/// One position, as one seat judges it.
pub struct Analysis<'a> {
    pub position: &'a Position,
    pub seat: usize,
    pub holders: PerNode<Option<usize>>,
    /// The id of each type of unit, with its stats.
    stats_by_type: Vec<(u32, UnitStats)>,
    /// The units on each node.
    pub stacks: PerNode<Vec<UnitStats>>,
    /// The enemies that can attack each node in their next turn.
    threats: PerNode<Vec<Combatant>>,
    /// The enemies that can attack each own town within three turns.
    later_threats: PerNode<Vec<Combatant>>,
    /// The number of towns of each seat.
    town_counts: Vec<usize>,
}

impl<'a> Analysis<'a> {
    pub fn new(position: &'a Position, seat: usize) -> Self {
        let graph = &position.graph;
        let with_stats = |kind: &UnitType| (kind.unitid, UnitStats::of(kind));
        let seats = 0..position.players.len();
        let mut analysis = Self {
            position,
            seat,
            holders: position.holders(),
            stats_by_type: position.settings.units.iter().map(with_stats).collect(),
            stacks: graph.per_node(|_| Vec::new()),
            threats: graph.per_node(|_| Vec::new()),
            later_threats: graph.per_node(|_| Vec::new()),
            town_counts: seats.map(|owner| position.towns_of(owner).count()).collect(),
        };
        for (owner, player) in position.players.iter().enumerate() {
            for unit in &player.units {
                let stats = analysis.stats(unit.kind);
                analysis.stacks[unit.node].push(stats);
                if owner != seat {
                    analysis.add_threat(unit, stats.attacking());
                }
            }
        }
        for node in graph.nodes() {
            sort_strongest_first(&mut analysis.threats[node]);
            sort_strongest_first(&mut analysis.later_threats[node]);
        }
        analysis
    }

    fn add_threat(&mut self, unit: &Unit, combatant: Combatant) {
        let position = self.position;
        let speed = position.type_of(unit).speed;
        let is_mine = |node| self.holders[node] == Some(self.seat);
        for node in Reach::new(position, unit.node, speed, is_mine).nodes() {
            self.threats[node].push(combatant);
        }
        for node in Reach::new(position, unit.node, speed + 2 * speed.min(1), is_mine).nodes() {
            if position.towns[node] == Some(self.seat) {
                self.later_threats[node].push(combatant);
            }
        }
    }

    pub fn stats(&self, kind: u32) -> UnitStats {
        let entry = self.stats_by_type.iter().find(|(id, _)| *id == kind);
        let (_, stats) = entry.expect("it is in the catalogue");
        *stats
    }

    pub fn own_units(&self) -> &'a [Unit] {
        &self.position.players[self.seat].units
    }

    /// Whose units are on a node, or else whose town.
    pub fn owner(&self, node: Node) -> Option<usize> {
        self.holders[node].or(self.position.towns[node])
    }

    pub fn is_enemy(&self, owner: Option<usize>) -> bool {
        owner.is_some_and(|owner| owner != self.seat)
    }

    pub fn is_threatened(&self, node: Node) -> bool {
        !self.threats[node].is_empty() || !self.later_threats[node].is_empty()
    }

    pub fn rounds_left(&self) -> u32 {
        // Under another referee the match may be longer than the settings say.
        self.position.settings.rounds.checked_sub(self.position.round).unwrap_or(u32::MAX)
    }

    /// What the town on a node, if any, is worth to its owner.
    pub fn town_value(&self, node: Node) -> f32 {
        let Some(owner) = self.position.towns[node] else { return 0.0 };
        let worth = if owner == self.seat { OWN_TOWN } else { ENEMY_TOWN };
        let is_decisive = self.town_counts[owner] == 1 || self.rounds_left() < 2;
        if is_decisive { 5.0 * worth } else { worth }
    }

    pub fn defenders(&self, seat: usize, node: Node, stack: &[UnitStats]) -> Vec<Combatant> {
        let fortification = self.position.fortification(seat, node) as f32 / 100.0;
        let defending = |stats: &UnitStats| Combatant {
            strength: stats.defense * fortification,
            worth: stats.worth,
        };
        let mut defenders = Vec::from_iter(stack.iter().map(defending));
        sort_strongest_first(&mut defenders);
        defenders
    }

    /// What the enemy's best reply costs if these units end the turn on a node.
    pub fn danger(&self, node: Node, stack: &[UnitStats]) -> f32 {
        if !self.is_threatened(node) {
            return 0.0;
        }
        let town_value =
            if self.position.towns[node] == Some(self.seat) { self.town_value(node) } else { 0.0 };
        let defenders = self.defenders(self.seat, node, stack);
        NEXT_TURN_THREAT * forecast(&self.threats[node], &defenders, town_value)
            + LATER_THREAT * forecast(&self.later_threats[node], &defenders, town_value)
    }

    /// How far each node is from the enemy's towns. A weakly held town counts as nearer.
    pub fn front(&self) -> PerNode<f32> {
        let graph = &self.position.graph;
        let mut front = graph.per_node(|_| graph.nodes().len() as f32 * 2.0);
        let mut changed = VecDeque::new();
        for node in graph.nodes().filter(|&node| self.is_enemy(self.position.towns[node])) {
            front[node] = f32::min(DETOUR_PER_DEFENDER * self.stacks[node].len() as f32, 8.0);
            changed.push_back(node);
        }
        while let Some(node) = changed.pop_front() {
            for &next in graph.neighbours(node) {
                if front[node] + 1.0 < front[next] {
                    front[next] = front[node] + 1.0;
                    changed.push_back(next);
                }
            }
        }
        front
    }
}
