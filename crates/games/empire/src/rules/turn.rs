//! What a player may still do in its turn, and why not.

use std::collections::BTreeMap;

use super::{Action, Phase, Position, Purchasable, Refusal, Unit};
use crate::graph::Node;

/// What a unit has done in this turn. After an attack it has no moves left.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum MovesUsed {
    Steps(u32),
    Attack,
}

/// Whose turn it is, and what that player has done in it so far.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Turn {
    pub seat: usize,
    pub(super) phase: Phase,
    /// What each unit that has moved has done, by its serial.
    pub(super) used: BTreeMap<u32, MovesUsed>,
}

impl Turn {
    pub fn of(seat: usize) -> Self {
        Self { seat, phase: Phase::Moves, used: BTreeMap::new() }
    }

    pub fn steps_left(&self, position: &Position, unit: &Unit) -> u32 {
        match self.used.get(&unit.serial) {
            None => position.type_of(unit).speed,
            Some(MovesUsed::Steps(steps)) => position.type_of(unit).speed.saturating_sub(*steps),
            Some(MovesUsed::Attack) => 0,
        }
    }

    /// Takes note of an action that is about to be carried out.
    pub fn note(&mut self, position: &Position, action: Action) {
        self.phase = action.phase();
        let Action::Move(serial, to) = action else { return };
        let used = self.used.entry(serial).or_insert(MovesUsed::Steps(0));
        if position.holder(to).is_some_and(|holder| holder != self.seat) {
            *used = MovesUsed::Attack;
        } else if let MovesUsed::Steps(steps) = used {
            *steps += 1;
        }
    }

    /// Refuses an action that the rules do not allow now.
    pub fn check(&self, position: &Position, action: Action) -> Result<(), Refusal> {
        self.check_phase(action.phase())?;
        match action {
            Action::Move(_, node) | Action::BuyTown(node) | Action::BuyUnit(_, node)
                if !position.graph.has(node) =>
            {
                Err(Refusal::UnknownNode(format!("#{}", node.0)))
            }
            Action::Move(serial, to) => self.check_move(position, serial, to),
            Action::BuyUpgrade(id) => self.check_upgrade(position, id),
            Action::BuyTown(node) => self.check_town(position, node),
            Action::BuyUnit(kind, node) => self.check_unit(position, kind, node),
            Action::Pass => Ok(()),
        }
    }

    pub fn check_phase(&self, wanted: Phase) -> Result<(), Refusal> {
        if wanted < self.phase {
            return Err(Refusal::OutOfPhase { wanted, reached: self.phase });
        }
        Ok(())
    }

    fn check_move(&self, position: &Position, serial: u32, to: Node) -> Result<(), Refusal> {
        let Some(unit) = position.players[self.seat].unit(serial) else {
            return Err(Refusal::UnknownUnit(format!("#{serial}")));
        };
        let name = |node| position.graph.name(node).to_owned();
        if !position.graph.neighbours(unit.node).contains(&to) {
            return Err(Refusal::NoEdge { from: name(unit.node), to: name(to) });
        }
        if self.used.get(&serial) == Some(&MovesUsed::Attack) {
            return Err(Refusal::HasAttacked(unit.id(self.seat)));
        }
        if self.steps_left(position, unit) == 0 {
            let speed = position.type_of(unit).speed;
            return Err(Refusal::NoMovesLeft { unit: unit.id(self.seat), speed });
        }
        Ok(())
    }

    fn check_upgrade(&self, position: &Position, id: u32) -> Result<(), Refusal> {
        let upgrade = position.settings.upgrade(id).ok_or(Refusal::UnknownUpgrade(id))?;
        if position.players[self.seat].upgrades.contains(&id) {
            return Err(Refusal::HasUpgrade(id));
        }
        self.check_can_buy(position, Purchasable::Upgrade(id), upgrade.dependency, upgrade.price)
    }

    fn check_town(&self, position: &Position, node: Node) -> Result<(), Refusal> {
        let name = |node| position.graph.name(node).to_owned();
        match position.town_in_the_way(node) {
            Some(town) if town == node => Err(Refusal::HasTown(name(node))),
            Some(town) => Err(Refusal::TownTooClose { node: name(node), town: name(town) }),
            None if position.holder(node) != Some(self.seat) => Err(Refusal::NoUnitOn(name(node))),
            None => {
                self.check_can_buy(position, Purchasable::Town, 0, position.settings.town_price)
            }
        }
    }

    fn check_unit(&self, position: &Position, kind: u32, node: Node) -> Result<(), Refusal> {
        let unit = position.settings.unit_type(kind).ok_or(Refusal::UnknownUnitType(kind))?;
        let name = || position.graph.name(node).to_owned();
        if position.towns[node].or(position.territory(node)) != Some(self.seat) {
            return Err(Refusal::NotOwnLand(name()));
        }
        if position.holder(node).is_some_and(|holder| holder != self.seat) {
            return Err(Refusal::EnemyOn(name()));
        }
        if position.room_for_units(self.seat) == 0 {
            let units = position.players[self.seat].units.len();
            return Err(Refusal::UnitLimit { units, towns: position.towns_of(self.seat).count() });
        }
        self.check_can_buy(position, Purchasable::UnitType(kind), unit.dependency, unit.price)
    }

    /// Refuses an item whose upgrade the player lacks, or that it cannot pay for.
    fn check_can_buy(
        &self,
        position: &Position,
        item: Purchasable,
        dependency: u32,
        price: u32,
    ) -> Result<(), Refusal> {
        let player = &position.players[self.seat];
        if !player.meets(dependency) {
            return Err(Refusal::NeedsUpgrade { item, upgrade: dependency });
        }
        if player.money < price {
            return Err(Refusal::TooDear { item, price, money: player.money });
        }
        Ok(())
    }
}
