//! What is on each cell, kept so that a round costs by the ant and not by the size of the map.

use std::collections::BTreeSet;

use crate::grid::{Cell, Grid};
use crate::map::{MAX_COLONIES, Map, Terrain};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Spot {
    pub terrain: Terrain,
    pub food: u32,
    /// Of all colonies together.
    ants: u16,
    ants_by_seat: [u16; MAX_COLONIES],
}

impl Spot {
    const BEYOND: Self = Self::bare(Terrain::Water);

    const fn bare(terrain: Terrain) -> Self {
        Self { terrain, food: 0, ants: 0, ants_by_seat: [0; MAX_COLONIES] }
    }

    pub fn ants_of(&self, seat: usize) -> u16 {
        self.ants_by_seat[seat]
    }

    pub fn enemies_of(&self, seat: usize) -> u16 {
        self.ants - self.ants_by_seat[seat]
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Board {
    spots: Grid<Spot>,
    cells_with_food: BTreeSet<Cell>,
}

impl Board {
    /// With no food and no ants yet.
    pub fn new(map: &Map, colonies: usize) -> Self {
        let spots = map.terrain.map(|&terrain| match terrain {
            Terrain::Hill(seat) if usize::from(seat) >= colonies => Spot::bare(Terrain::Ground),
            _ => Spot::bare(terrain),
        });
        Self { spots, cells_with_food: BTreeSet::new() }
    }

    pub fn at(&self, cell: Cell) -> &Spot {
        self.spots.get(cell).unwrap_or(&Spot::BEYOND)
    }

    pub fn food(&self) -> impl ExactSizeIterator<Item = (Cell, u32)> {
        self.cells_with_food.iter().map(|&cell| (cell, self.spots[cell].food))
    }

    pub fn add_food(&mut self, cell: Cell, amount: u32) {
        self.spots[cell].food += amount;
        self.cells_with_food.insert(cell);
    }

    /// Whether there was any to take.
    pub fn take_food(&mut self, cell: Cell) -> bool {
        let food = &mut self.spots[cell].food;
        let Some(left) = food.checked_sub(1) else { return false };
        *food = left;
        if left == 0 {
            self.cells_with_food.remove(&cell);
        }
        true
    }

    pub fn put_ant(&mut self, cell: Cell, seat: usize) {
        let spot = &mut self.spots[cell];
        spot.ants += 1;
        spot.ants_by_seat[seat] += 1;
    }

    pub fn lift_ant(&mut self, cell: Cell, seat: usize) {
        let spot = &mut self.spots[cell];
        spot.ants -= 1;
        spot.ants_by_seat[seat] -= 1;
    }

    /// How many enemies an ant of `seat` has on `cell`.
    pub fn enemies_around(&self, cell: Cell, seat: usize) -> u16 {
        cell.block().iter().map(|&near| self.at(near).enemies_of(seat)).sum()
    }
}
