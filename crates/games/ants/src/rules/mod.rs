//! The rules. They hold no chance: the same orders always give the same world.

mod board;
mod orders;
#[cfg(test)]
mod properties;
#[cfg(test)]
mod tests;

pub(crate) use board::Board;
use botyard_core::{
    Digester, End, IllegalInput, InputError, Map as _, Placing, Rules, Setup, placings,
};
pub use orders::{Order, Orders};

use crate::Settings;
use crate::grid::Cell;
use crate::map::{Map, Terrain};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ant {
    pub cell: Cell,
    pub laden: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Playing = 0,
    /// It has no ants and cannot pay for one.
    Out = 1,
    /// By the referee.
    Removed = 2,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Colony {
    pub hill: Cell,
    /// Oldest first.
    pub ants: Vec<Ant>,
    pub store: u32,
    /// All the food that its ants have carried home.
    pub score: u32,
    pub fate: Fate,
}

/// An ant that has died, with the place that it had in its colony.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fallen {
    pub seat: usize,
    pub index: usize,
    pub cell: Cell,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct World {
    settings: Settings,
    /// The map's piles with their starting sizes.
    piles: Vec<(Cell, u32)>,
    board: Board,
    colonies: Vec<Colony>,
    /// Rounds played.
    round: u32,
    /// In the latest round, in the order in which they were taken out.
    fallen: Vec<Fallen>,
}

impl World {
    pub fn colonies(&self) -> &[Colony] {
        &self.colonies
    }

    pub(crate) fn fallen(&self) -> &[Fallen] {
        &self.fallen
    }

    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    fn play_round(&mut self, orders: &Orders) {
        self.round += 1;
        self.fallen.clear();
        self.remove_hives(orders);
        self.move_ants(orders);
        self.hatch();
        self.fight();
        self.carry_food();
        self.regrow();
        self.retire_spent_colonies();
    }

    fn remove_hives(&mut self, orders: &Orders) {
        for (seat, order) in orders.0.iter().enumerate() {
            if *order == Order::Remove {
                self.colonies[seat].fate = Fate::Removed;
                (0..self.colonies[seat].ants.len()).rev().for_each(|index| self.bury(seat, index));
            }
        }
    }

    fn move_ants(&mut self, orders: &Orders) {
        for (seat, (colony, order)) in self.colonies.iter_mut().zip(&orders.0).enumerate() {
            let Order::Moves(moves) = order else { continue };
            for (ant, &step) in colony.ants.iter_mut().zip(moves) {
                if self.board.at(ant.cell + step).terrain != Terrain::Water {
                    self.board.lift_ant(ant.cell, seat);
                    ant.cell = ant.cell + step;
                    self.board.put_ant(ant.cell, seat);
                }
            }
        }
    }

    fn hatch(&mut self) {
        let Settings { max_ants, hatch_cost, .. } = self.settings;
        for seat in 0..self.colonies.len() {
            let colony = &mut self.colonies[seat];
            let has_room = colony.ants.len() < max_ants as usize;
            if colony.fate == Fate::Playing && has_room && colony.store >= hatch_cost {
                colony.store -= hatch_cost;
                let hill = colony.hill;
                self.add_ant(seat, hill);
            }
        }
    }

    fn fight(&mut self) {
        let mut dead = Vec::new();
        for (seat, colony) in self.colonies.iter().enumerate() {
            let doomed = |(_, ant): &(usize, &Ant)| self.loses_fight(seat, ant.cell);
            dead.extend(colony.ants.iter().enumerate().filter(doomed).map(|(age, _)| (seat, age)));
        }
        dead.into_iter().rev().for_each(|(seat, index)| self.bury(seat, index));
    }

    /// An ant dies if one of its enemies has no more enemies than it has itself.
    fn loses_fight(&self, seat: usize, cell: Cell) -> bool {
        let enemies = self.board.enemies_around(cell, seat);
        enemies > 0
            && cell.block().into_iter().any(|near| {
                (0..self.colonies.len())
                    .filter(|&other| other != seat && self.board.at(near).ants_of(other) > 0)
                    .any(|other| self.board.enemies_around(near, other) <= enemies)
            })
    }

    fn carry_food(&mut self) {
        for seat in 0..self.colonies.len() {
            for index in 0..self.colonies[seat].ants.len() {
                self.colonies[seat].ants[index].laden = self.carry(seat, index);
            }
        }
    }

    /// Whether the ant is laden afterwards.
    fn carry(&mut self, seat: usize, index: usize) -> bool {
        let Ant { cell, laden } = self.colonies[seat].ants[index];
        match (laden, self.hill_owner(cell)) {
            (true, Some(owner)) if owner == seat => {
                self.colonies[seat].store += 1;
                self.colonies[seat].score += 1;
                false
            }
            (false, Some(owner)) if owner != seat && self.colonies[owner].store > 0 => {
                self.colonies[owner].store -= 1;
                true
            }
            (false, None) => self.board.take_food(cell),
            _ => laden,
        }
    }

    fn regrow(&mut self) {
        if self.round.is_multiple_of(self.settings.regrow) {
            for &(cell, starting_size) in &self.piles {
                if self.board.at(cell).food < starting_size {
                    self.board.add_food(cell, 1);
                }
            }
        }
    }

    fn retire_spent_colonies(&mut self) {
        for colony in &mut self.colonies {
            let spent = colony.ants.is_empty() && colony.store < self.settings.hatch_cost;
            if colony.fate == Fate::Playing && spent {
                colony.fate = Fate::Out;
            }
        }
    }

    fn add_ant(&mut self, seat: usize, cell: Cell) {
        self.colonies[seat].ants.push(Ant { cell, laden: false });
        self.board.put_ant(cell, seat);
    }

    /// A dead ant's load falls on its cell; on a hill it goes into that hill's store.
    fn bury(&mut self, seat: usize, index: usize) {
        let ant = self.colonies[seat].ants.remove(index);
        self.fallen.push(Fallen { seat, index, cell: ant.cell });
        self.board.lift_ant(ant.cell, seat);
        match (ant.laden, self.hill_owner(ant.cell)) {
            (true, Some(owner)) => self.colonies[owner].store += 1,
            (true, None) => self.board.add_food(ant.cell, 1),
            (false, _) => {}
        }
    }

    fn hill_owner(&self, cell: Cell) -> Option<usize> {
        match self.board.at(cell).terrain {
            Terrain::Hill(seat) => Some(seat.into()),
            _ => None,
        }
    }

    fn check(&self, Orders(orders): &Orders) -> Result<(), String> {
        if orders.len() != self.colonies.len() {
            return Err(format!("{} orders for {} colonies", orders.len(), self.colonies.len()));
        }
        for (seat, (colony, order)) in self.colonies.iter().zip(orders).enumerate() {
            let ants = colony.ants.len();
            match order {
                Order::Moves(moves) if moves.len() != ants => {
                    return Err(format!("seat {seat} has {ants} ants and {} moves", moves.len()));
                }
                Order::Missed | Order::Remove if ants == 0 => {
                    return Err(format!("seat {seat} has no ants, so it was not asked"));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

impl Rules for World {
    const VERSION: u32 = 1;

    type Settings = Settings;
    type Map = Map;
    type Input = Orders;

    fn start(Setup { map, settings, players, .. }: &Setup<Self>) -> Result<Self, InputError> {
        map.check_room(*players)?;
        let colony = |&hill| Colony { hill, ants: vec![], store: 0, score: 0, fate: Fate::Playing };
        let mut world = Self {
            settings: settings.clone(),
            piles: Vec::new(),
            board: Board::new(map, *players),
            colonies: map.hills[..*players].iter().map(colony).collect(),
            round: 0,
            fallen: Vec::new(),
        };
        for cell in map.terrain.cells() {
            if let Terrain::Pile(size) = map.terrain[cell] {
                world.piles.push((cell, size.into()));
                world.board.add_food(cell, size.into());
            }
        }
        for seat in 0..*players {
            (0..settings.start_ants).for_each(|_| world.add_ant(seat, map.hills[seat]));
        }
        Ok(world)
    }

    fn apply(&mut self, orders: &Orders) -> Result<(), IllegalInput> {
        self.check(orders).map_err(IllegalInput)?;
        self.play_round(orders);
        Ok(())
    }

    fn steps(&self) -> u32 {
        self.round
    }

    fn end(&self) -> Option<End> {
        if self.colonies.iter().all(|colony| colony.fate != Fate::Playing) {
            Some(End::AllOut)
        } else {
            (self.round >= self.settings.rounds).then_some(End::RoundLimit)
        }
    }

    fn placings(&self) -> Vec<Placing> {
        let key = |colony: &Colony| (colony.fate != Fate::Removed, colony.score);
        placings(&Vec::from_iter(self.colonies.iter().map(key)), |&(_, score)| score.into())
    }

    fn digest_settings(settings: &Settings, digester: &mut Digester) {
        let Settings { rounds, start_ants, max_ants, hatch_cost, regrow, timeout: _, startup: _ } =
            *settings;
        for value in [rounds, start_ants, max_ants, hatch_cost, regrow] {
            digester.number(value);
        }
    }

    fn digest_state(&self, digester: &mut Digester) {
        // A cell and a small count share one number, as hashing is much of a round's cost.
        let packed = |Cell { x, y }, count: u32| i64::from(count) << 32 | i64::from(y << 16 | x);
        digester.number(self.round);
        digester.count(self.colonies.len());
        for Colony { hill: _, ants, store, score, fate } in &self.colonies {
            [*store, *score, *fate as u32].into_iter().for_each(|value| digester.number(value));
            digester.count(ants.len());
            ants.iter().for_each(|ant| digester.number(packed(ant.cell, ant.laden.into())));
        }
        digester.count(self.board.food().len());
        self.board.food().for_each(|(cell, amount)| digester.number(packed(cell, amount)));
    }
}
