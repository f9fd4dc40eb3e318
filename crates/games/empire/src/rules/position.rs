//! All that the players can see, and what follows from it.

use std::sync::Arc;

use crate::Settings;
use crate::catalogue::{UnitType, Upgrade};
use crate::graph::{Graph, Node, PerNode};

pub const TOWN_INCOME: u32 = 2;
/// What a town adds to the defence of its owner's units, in percent.
const TOWN_DEFENSE: u32 = 50;

/// One living unit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Unit {
    /// Its number among its player's units, counted from 1.
    pub serial: u32,
    /// The id of its type.
    pub kind: u32,
    pub node: Node,
}

impl Unit {
    /// The unit's id on the wire, which is `player_type_serial`.
    pub fn id(&self, seat: usize) -> String {
        format!("{}_{}_{}", seat + 1, self.kind, self.serial)
    }
}

/// What one seat owns, apart from its towns.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Player {
    pub money: u32,
    /// The ids of its upgrades, in the order bought.
    pub upgrades: Vec<u32>,
    /// Its living units, oldest first.
    pub units: Vec<Unit>,
    /// The serial of its latest unit.
    pub recruited: u32,
}

impl Player {
    /// Whether it has the upgrade with this id. The id 0 stands for no upgrade.
    pub fn meets(&self, dependency: u32) -> bool {
        dependency == 0 || self.upgrades.contains(&dependency)
    }

    pub fn unit(&self, serial: u32) -> Option<&Unit> {
        let index = self.units.binary_search_by_key(&serial, |unit| unit.serial);
        index.ok().map(|index| &self.units[index])
    }

    pub fn recruit(&mut self, kind: u32, node: Node) {
        self.recruited += 1;
        self.units.push(Unit { serial: self.recruited, kind, node });
    }
}

/// The board and the players, who are known by their seats. Every id in it is in the catalogue.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Position {
    pub graph: Arc<Graph>,
    pub settings: Arc<Settings>,
    pub round: u32,
    pub players: Vec<Player>,
    /// For each node, the seat that has a town there.
    pub towns: PerNode<Option<usize>>,
}

impl Position {
    pub fn type_of(&self, unit: &Unit) -> &UnitType {
        self.settings.unit_type(unit.kind).expect("it is in the catalogue")
    }

    pub fn towns_of(&self, seat: usize) -> impl Iterator<Item = Node> {
        self.graph.nodes().filter(move |&node| self.towns[node] == Some(seat))
    }

    /// A node without a town belongs to the one player with the most towns next to it.
    pub fn territory(&self, node: Node) -> Option<usize> {
        if self.towns[node].is_some() {
            return None;
        }
        let owners = || self.graph.neighbours(node).iter().filter_map(|&near| self.towns[near]);
        let first = owners().next()?;
        if owners().all(|owner| owner == first) {
            return Some(first);
        }
        let towns = |seat| owners().filter(|&owner| owner == seat).count();
        let most = (0..self.players.len()).max_by_key(|&seat| towns(seat))?;
        let is_tied = (0..most).any(|seat| towns(seat) == towns(most));
        if is_tied { None } else { Some(most) }
    }

    pub fn territory_of(&self, seat: usize) -> impl Iterator<Item = Node> {
        self.graph.nodes().filter(move |&node| self.territory(node) == Some(seat))
    }

    /// Whose units are on a node. They are never two players'.
    pub fn holder(&self, node: Node) -> Option<usize> {
        self.players.iter().position(|player| player.units.iter().any(|unit| unit.node == node))
    }

    pub fn holders(&self) -> PerNode<Option<usize>> {
        let mut holders = self.graph.per_node(|_| None);
        for (seat, player) in self.players.iter().enumerate() {
            for unit in &player.units {
                holders[unit.node] = Some(seat);
            }
        }
        holders
    }

    /// The town that keeps another from being built here.
    pub fn town_in_the_way(&self, node: Node) -> Option<Node> {
        let mut around = [node].into_iter().chain(self.graph.neighbours(node).iter().copied());
        around.find(|&near| self.towns[near].is_some())
    }

    /// A player's income for a round, before any upgrade raises it.
    pub fn base_income(&self, seat: usize) -> u32 {
        self.base_income_given(seat, |node| self.territory(node))
    }

    /// The same, for a caller that already knows [`Self::territory`] of every node.
    pub fn base_income_given(&self, seat: usize, territory: impl Fn(Node) -> Option<usize>) -> u32 {
        let holders = self.holders();
        let pays = |node: &Node| holders[*node].is_none_or(|holder| holder == seat);
        let towns = self.towns_of(seat).count() as u32;
        let own = self.graph.nodes().filter(|&node| territory(node) == Some(seat));
        TOWN_INCOME * towns + own.filter(pays).count() as u32
    }

    /// What a player gets of its base income, in percent.
    pub fn productivity(&self, seat: usize) -> u32 {
        100 + self.upgrades_of(seat).map(|upgrade| upgrade.productivity_bonus).sum::<u32>()
    }

    /// What the defence of a player's units counts for on a node, in percent.
    pub fn fortification(&self, seat: usize, node: Node) -> u32 {
        let bonus = || self.upgrades_of(seat).map(|upgrade| upgrade.defense_bonus).sum::<u32>();
        if self.towns[node] == Some(seat) { 100 + TOWN_DEFENSE + bonus() } else { 100 }
    }

    /// How many more units a player may buy.
    pub fn room_for_units(&self, seat: usize) -> usize {
        let most = self.settings.units_per_town as usize * self.towns_of(seat).count();
        most.saturating_sub(self.players[seat].units.len())
    }

    fn upgrades_of(&self, seat: usize) -> impl Iterator<Item = &Upgrade> {
        self.players[seat].upgrades.iter().filter_map(|&id| self.settings.upgrade(id))
    }
}
