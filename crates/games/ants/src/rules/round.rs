//! The stages of one round, in their order.

use super::colony::{Ant, ColonyStatus, DeadAnt};
use super::orders::{Order, Orders};
use super::world::World;
use crate::Settings;
use crate::grid::Cell;
use crate::map::Terrain;

impl World {
    pub(super) fn play_round(&mut self, orders: &Orders) {
        self.round += 1;
        self.deaths.clear();
        self.remove_colonies(orders);
        self.move_ants(orders);
        self.hatch();
        self.fight();
        self.carry_food();
        self.regrow();
        self.eliminate_colonies();
    }

    pub(super) fn remove_colonies(&mut self, orders: &Orders) {
        for (seat, order) in orders.0.iter().enumerate() {
            if *order == Order::Remove {
                self.colonies[seat].status = ColonyStatus::Removed;
                for index in (0..self.colonies[seat].ants.len()).rev() {
                    self.kill_ant(seat, index);
                }
            }
        }
    }

    pub(super) fn move_ants(&mut self, orders: &Orders) {
        for (seat, (colony, order)) in self.colonies.iter_mut().zip(&orders.0).enumerate() {
            let Order::Moves(moves) = order else { continue };
            for (ant, &direction) in colony.ants.iter_mut().zip(moves) {
                if self.board.at(ant.cell + direction).terrain != Terrain::Water {
                    self.board.lift_ant(ant.cell, seat);
                    ant.cell = ant.cell + direction;
                    self.board.put_ant(ant.cell, seat);
                }
            }
        }
    }

    pub(super) fn hatch(&mut self) {
        let Settings { max_ants, hatch_cost, .. } = self.settings;
        for seat in 0..self.colonies.len() {
            let colony = &mut self.colonies[seat];
            let has_room = colony.ants.len() < max_ants as usize;
            if colony.status == ColonyStatus::Playing && has_room && colony.store >= hatch_cost {
                colony.store -= hatch_cost;
                let hill = colony.hill;
                self.add_ant(seat, hill);
            }
        }
    }

    pub(super) fn fight(&mut self) {
        let mut dead = Vec::new();
        for (seat, colony) in self.colonies.iter().enumerate() {
            for (index, ant) in colony.ants.iter().enumerate() {
                if self.loses_fight(seat, ant.cell) {
                    dead.push((seat, index));
                }
            }
        }
        // Going backwards keeps the indexes of the others valid.
        for (seat, index) in dead.into_iter().rev() {
            self.kill_ant(seat, index);
        }
    }

    /// An ant dies if one of its enemies has no more enemies than it has itself.
    fn loses_fight(&self, seat: usize, cell: Cell) -> bool {
        let enemies = self.board.enemies_around(cell, seat);
        if enemies == 0 {
            return false;
        }
        for near in cell.block() {
            for other in 0..self.colonies.len() {
                let has_enemy = other != seat && self.board.at(near).ants_of(other) > 0;
                if has_enemy && self.board.enemies_around(near, other) <= enemies {
                    return true;
                }
            }
        }
        false
    }

    pub(super) fn carry_food(&mut self) {
        for seat in 0..self.colonies.len() {
            for index in 0..self.colonies[seat].ants.len() {
                self.colonies[seat].ants[index].laden = self.carry(seat, index);
            }
        }
    }

    /// Lets one ant deliver, steal or pick up food, and tells whether it is laden afterwards.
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

    fn eliminate_colonies(&mut self) {
        for colony in &mut self.colonies {
            let cannot_go_on = colony.ants.is_empty() && colony.store < self.settings.hatch_cost;
            if colony.status == ColonyStatus::Playing && cannot_go_on {
                colony.status = ColonyStatus::Out;
            }
        }
    }

    pub(super) fn add_ant(&mut self, seat: usize, cell: Cell) {
        self.colonies[seat].ants.push(Ant { cell, laden: false });
        self.board.put_ant(cell, seat);
    }

    /// Removes an ant. Its load falls on its cell, or goes into the store of the hill there.
    fn kill_ant(&mut self, seat: usize, index: usize) {
        let ant = self.colonies[seat].ants.remove(index);
        self.deaths.push(DeadAnt { seat, index, cell: ant.cell });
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
}
