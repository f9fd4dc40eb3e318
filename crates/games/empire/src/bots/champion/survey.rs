//! What the champion reads from a position: who stands where, and who can strike where.

use super::battle::{Fighter, forecast, line_up};
use super::weights::{
    ATTACK_EXPONENT, CAUTION, DEFENSE_EXPONENT, DETOUR_A_DEFENDER, ENEMY_TOWN, FORESIGHT, OWN_TOWN,
    SPEED_EXPONENT,
};
use crate::catalogue::UnitType;
use crate::graph::{Node, PerNode};
use crate::rules::{Action, Position, Unit};

/// A unit's type, as far as it matters here.
#[derive(Debug, Clone, Copy)]
pub struct Troop {
    pub attack: f32,
    pub defense: f32,
    pub worth: f32,
}

impl Troop {
    pub fn of(kind: &UnitType) -> Self {
        // Unlike the system's, this power is the same on every machine.
        let power = |value: u32, exponent| libm::powf((value as f32).max(0.2), exponent);
        let worth = 4.0
            * power(kind.attack_power, ATTACK_EXPONENT)
            * power(kind.defense_level, DEFENSE_EXPONENT)
            * power(kind.speed, SPEED_EXPONENT);
        Self { attack: kind.attack_power as f32, defense: kind.defense_level as f32, worth }
    }

    pub fn attacking(self) -> Fighter {
        Fighter { strength: self.attack, worth: self.worth }
    }
}

pub struct Survey<'a> {
    pub position: &'a Position,
    pub seat: usize,
    pub holders: PerNode<Option<usize>>,
    /// Each type's id with its troop.
    troops: Vec<(u32, Troop)>,
    pub stacks: PerNode<Vec<Troop>>,
    /// The enemies that can attack each node in their next turn.
    threats: PerNode<Vec<Fighter>>,
    /// Those that can attack each own town within three turns.
    later_threats: PerNode<Vec<Fighter>>,
    towns: Vec<usize>,
}

/// The nodes that a unit can reach, nearest first, each with the index of the one before it.
pub struct Reach(pub Vec<(Node, usize)>);

impl Reach {
    /// A blocked node can be reached, but not passed.
    pub fn new(
        position: &Position,
        from: Node,
        steps: u32,
        is_blocked: impl Fn(Node) -> bool,
    ) -> Self {
        let mut reached = vec![(from, 0)];
        let mut ring = 0..1;
        for _ in 0..steps {
            for index in ring.clone() {
                let node = reached[index].0;
                if index == 0 || !is_blocked(node) {
                    for &next in position.graph.neighbours(node) {
                        if reached.iter().all(|&(seen, _)| seen != next) {
                            reached.push((next, index));
                        }
                    }
                }
            }
            ring = ring.end..reached.len();
        }
        Self(reached)
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        self.0.iter().map(|&(node, _)| node)
    }

    pub fn moves(&self, unit: &Unit, to: Node) -> Vec<Action> {
        let mut index = self.nodes().position(|node| node == to).unwrap_or(0);
        let mut moves = Vec::new();
        while index > 0 {
            moves.insert(0, Action::Move(unit.serial, self.0[index].0));
            index = self.0[index].1;
        }
        moves
    }
}

impl<'a> Survey<'a> {
    pub fn new(position: &'a Position, seat: usize) -> Self {
        let graph = &position.graph;
        let mut survey = Self {
            position,
            seat,
            holders: position.holders(),
            troops: position.settings.units.iter().map(|it| (it.unitid, Troop::of(it))).collect(),
            stacks: graph.per_node(|_| Vec::new()),
            threats: graph.per_node(|_| Vec::new()),
            later_threats: graph.per_node(|_| Vec::new()),
            towns: (0..position.players.len()).map(|it| position.towns_of(it).count()).collect(),
        };
        for (owner, player) in position.players.iter().enumerate() {
            for unit in &player.units {
                let troop = survey.troop(unit.kind);
                survey.stacks[unit.node].push(troop);
                if owner != seat {
                    survey.add_threat(unit, troop.attacking());
                }
            }
        }
        for node in graph.nodes() {
            line_up(&mut survey.threats[node]);
            line_up(&mut survey.later_threats[node]);
        }
        survey
    }

    fn add_threat(&mut self, unit: &Unit, fighter: Fighter) {
        let (position, speed) = (self.position, self.position.type_of(unit).speed);
        let is_mine = |node| self.holders[node] == Some(self.seat);
        for node in Reach::new(position, unit.node, speed, is_mine).nodes() {
            self.threats[node].push(fighter);
        }
        for node in Reach::new(position, unit.node, speed + 2 * speed.min(1), is_mine).nodes() {
            if position.towns[node] == Some(self.seat) {
                self.later_threats[node].push(fighter);
            }
        }
    }

    pub fn troop(&self, kind: u32) -> Troop {
        self.troops.iter().find(|(id, _)| *id == kind).expect("it is in the catalogue").1
    }

    pub fn own_units(&self) -> &'a [Unit] {
        &self.position.players[self.seat].units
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
    pub fn prize(&self, node: Node) -> f32 {
        let Some(owner) = self.position.towns[node] else { return 0.0 };
        let worth = if owner == self.seat { OWN_TOWN } else { ENEMY_TOWN };
        let is_decisive = self.towns[owner] == 1 || self.rounds_left() < 2;
        if is_decisive { 5.0 * worth } else { worth }
    }

    pub fn defenders(&self, seat: usize, node: Node, troops: &[Troop]) -> Vec<Fighter> {
        let walls = self.position.fortification(seat, node) as f32 / 100.0;
        let defending =
            |troop: &Troop| Fighter { strength: troop.defense * walls, worth: troop.worth };
        let mut defenders = Vec::from_iter(troops.iter().map(defending));
        line_up(&mut defenders);
        defenders
    }

    /// What the enemy's best reply costs if these troops end the turn on a node.
    pub fn danger(&self, node: Node, troops: &[Troop]) -> f32 {
        if !self.is_threatened(node) {
            return 0.0;
        }
        let prize =
            if self.position.towns[node] == Some(self.seat) { self.prize(node) } else { 0.0 };
        let defenders = self.defenders(self.seat, node, troops);
        CAUTION * forecast(&self.threats[node], &defenders, prize)
            + FORESIGHT * forecast(&self.later_threats[node], &defenders, prize)
    }

    /// Leads the army to the enemy's towns, the weakly held ones first. Lower is nearer.
    pub fn front(&self) -> PerNode<f32> {
        let graph = &self.position.graph;
        let mut front = graph.per_node(|_| graph.nodes().len() as f32 * 2.0);
        let mut changed = std::collections::VecDeque::new();
        for node in graph.nodes().filter(|&node| self.is_enemy(self.position.towns[node])) {
            front[node] = (DETOUR_A_DEFENDER * self.stacks[node].len() as f32).min(8.0);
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
