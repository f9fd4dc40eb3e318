//! What a player may still do in its turn, and why not. A refusal says what to change.

use std::collections::BTreeMap;
use std::fmt::Display;

use botyard_core::text::counted;

use super::{Action, Phase, Position, Unit};
use crate::graph::Node;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Spent {
    Steps(u32),
    Attack,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Turn {
    pub seat: usize,
    pub(super) phase: Phase,
    /// By the units' serials.
    pub(super) spent: BTreeMap<u32, Spent>,
}

impl Turn {
    pub fn of(seat: usize) -> Self {
        Self { seat, phase: Phase::Moves, spent: BTreeMap::new() }
    }

    pub fn steps_left(&self, position: &Position, unit: &Unit) -> u32 {
        match self.spent.get(&unit.serial) {
            None => position.type_of(unit).speed,
            Some(Spent::Steps(steps)) => position.type_of(unit).speed.saturating_sub(*steps),
            Some(Spent::Attack) => 0,
        }
    }

    /// Takes note of an action that is about to be carried out.
    pub fn note(&mut self, position: &Position, action: Action) {
        self.phase = action.phase();
        if let Action::Move(serial, to) = action {
            let spent = self.spent.entry(serial).or_insert(Spent::Steps(0));
            match spent {
                _ if position.holder(to).is_some_and(|it| it != self.seat) => {
                    *spent = Spent::Attack;
                }
                Spent::Steps(steps) => *steps += 1,
                Spent::Attack => {}
            }
        }
    }

    pub fn check(&self, position: &Position, action: Action) -> Result<(), String> {
        self.check_phase(action.phase())?;
        match action {
            Action::Move(_, node) | Action::BuyTown(node) | Action::BuyUnit(_, node)
                if !position.graph.has(node) =>
            {
                Err(format!("the map has no node number {}", node.0))
            }
            Action::Move(serial, to) => self.check_move(position, serial, to),
            Action::BuyUpgrade(id) => self.check_upgrade(position, id),
            Action::BuyTown(node) => self.check_town(position, node),
            Action::BuyUnit(kind, node) => self.check_unit(position, kind, node),
            Action::Pass => Ok(()),
        }
    }

    pub fn check_phase(&self, phase: Phase) -> Result<(), String> {
        if phase >= self.phase {
            return Ok(());
        }
        let wanted = ["move", "buy an upgrade", "buy a town", "buy a unit"][phase as usize];
        let done = ["", "buying an upgrade", "buying a town", "buying a unit", "passing"];
        Err(format!("cannot {wanted} after {} this turn", done[self.phase as usize]))
    }

    fn check_move(&self, position: &Position, serial: u32, to: Node) -> Result<(), String> {
        let unit = (position.players[self.seat].unit(serial))
            .ok_or_else(|| format!("you have no unit with the serial {serial}"))?;
        let graph = &position.graph;
        if !graph.neighbours(unit.node).contains(&to) {
            let (from, to) = (graph.name(unit.node), graph.name(to));
            let neighbours = listed(graph.neighbours(unit.node).iter().map(|&it| graph.name(it)));
            return Err(format!(
                "there is no edge from {from} to {to}; {from} leads to {neighbours}"
            ));
        }
        if self.steps_left(position, unit) > 0 {
            return Ok(());
        }
        let id = unit.id(self.seat);
        Err(if self.spent.get(&serial) == Some(&Spent::Attack) {
            format!("unit {id} has attacked, and cannot move again this turn")
        } else {
            let speed = counted(position.type_of(unit).speed as usize, "edge");
            format!("unit {id} has no moves left this turn: its speed is {speed} a turn")
        })
    }

    fn check_upgrade(&self, position: &Position, id: u32) -> Result<(), String> {
        let upgrade = position.settings.upgrade(id).ok_or_else(|| {
            let ids = listed(position.settings.upgrades.iter().map(|it| it.upgradeid));
            format!("there is no upgrade {id}; round 0 offered {ids}")
        })?;
        if position.players[self.seat].upgrades.contains(&id) {
            return Err(format!("you already have upgrade {id}; each can be bought once"));
        }
        self.check_means(position, format_args!("upgrade {id}"), upgrade.dependency, upgrade.price)
    }

    fn check_town(&self, position: &Position, node: Node) -> Result<(), String> {
        let name = position.graph.name(node);
        match position.town_in_the_way(node) {
            Some(town) if town == node => Err(format!("{name} already has a town")),
            Some(town) => Err(format!(
                "{name} is next to the town at {}; towns must be at least two edges apart",
                position.graph.name(town)
            )),
            None if position.holder(node) != Some(self.seat) => {
                Err(format!("you have no unit on {name}; move one there before buying a town"))
            }
            None => self.check_means(position, "a town", 0, position.settings.town_price),
        }
    }

    fn check_unit(&self, position: &Position, kind: u32, node: Node) -> Result<(), String> {
        let unit = position.settings.unit_type(kind).ok_or_else(|| {
            let ids = listed(position.settings.units.iter().map(|it| it.unitid));
            format!("there is no unit type {kind}; round 0 offered {ids}")
        })?;
        let name = position.graph.name(node);
        if position.towns[node].or(position.territory(node)) != Some(self.seat) {
            return Err(format!(
                "{name} is neither your town nor your territory; buy units on those"
            ));
        }
        if position.holder(node).is_some_and(|holder| holder != self.seat) {
            return Err(format!("an enemy unit is on {name}; buy the unit on another node"));
        }
        if position.room_for_units(self.seat) == 0 {
            let units = counted(position.players[self.seat].units.len(), "unit");
            let towns = counted(position.towns_of(self.seat).count(), "town");
            let most = position.settings.units_per_town;
            return Err(format!(
                "you have {units} and {towns}, and the limit is {most} for each town; get another town first"
            ));
        }
        self.check_means(position, format_args!("unit type {kind}"), unit.dependency, unit.price)
    }

    fn check_means(
        &self,
        position: &Position,
        what: impl Display,
        dependency: u32,
        price: u32,
    ) -> Result<(), String> {
        let player = &position.players[self.seat];
        if !player.meets(dependency) {
            return Err(format!("{what} needs upgrade {dependency}; buy that first"));
        }
        if player.money < price {
            return Err(format!("{what} costs {price}, and you have only {} money", player.money));
        }
        Ok(())
    }
}

/// Short, as a replay keeps every refusal.
fn listed(items: impl ExactSizeIterator<Item: Display>) -> String {
    const MOST: usize = 8;
    let more = if items.len() > MOST { ", …" } else { "" };
    let shown = Vec::from_iter(items.take(MOST).map(|item| item.to_string()));
    if shown.is_empty() { "none".to_owned() } else { shown.join(", ") + more }
}
