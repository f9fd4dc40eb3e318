//! What is on each cell, kept so that a round costs by the ant and not by the size of the map.

use std::collections::BTreeSet;

use crate::grid::{Cell, Grid};
use crate::map::{MAX_COLONIES, Map, Terrain};

/// The terrain, the food and the ants on one cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CellContents {
    pub terrain: Terrain,
    pub food: u32,
    /// The number of ants of all colonies together.
    ants: u16,
    ants_by_seat: [u16; MAX_COLONIES],
}

impl CellContents {
    const OFF_THE_MAP: Self = Self::bare(Terrain::Water);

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

/// The contents of every cell of the map.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Board {
    cells: Grid<CellContents>,
    cells_with_food: BTreeSet<Cell>,
}

impl Board {
    /// Makes a board with no food and no ants. A hill that no colony uses becomes ground.
    pub fn new(map: &Map, colonies: usize) -> Self {
        let cells = map.terrain.map(|&terrain| match terrain {
            Terrain::Hill(seat) if usize::from(seat) >= colonies => {
                CellContents::bare(Terrain::Ground)
            }
            _ => CellContents::bare(terrain),
        });
        Self { cells, cells_with_food: BTreeSet::new() }
    }

    pub fn at(&self, cell: Cell) -> &CellContents {
        self.cells.get(cell).unwrap_or(&CellContents::OFF_THE_MAP)
    }

    pub fn food(&self) -> impl ExactSizeIterator<Item = (Cell, u32)> {
        self.cells_with_food.iter().map(|&cell| (cell, self.cells[cell].food))
    }

    /// About how many bytes it takes.
    pub fn size(&self) -> usize {
        self.cells.area() * size_of::<CellContents>()
            + self.cells_with_food.len() * 4 * size_of::<Cell>()
    }

    pub fn add_food(&mut self, cell: Cell, amount: u32) {
        self.cells[cell].food += amount;
        self.cells_with_food.insert(cell);
    }

    /// Takes one food from a cell, and tells whether there was any.
    pub fn take_food(&mut self, cell: Cell) -> bool {
        let food = &mut self.cells[cell].food;
        let Some(left) = food.checked_sub(1) else { return false };
        *food = left;
        if left == 0 {
            self.cells_with_food.remove(&cell);
        }
        true
    }

    pub fn put_ant(&mut self, cell: Cell, seat: usize) {
        let contents = &mut self.cells[cell];
        contents.ants += 1;
        contents.ants_by_seat[seat] += 1;
    }

    pub fn lift_ant(&mut self, cell: Cell, seat: usize) {
        let contents = &mut self.cells[cell];
        contents.ants -= 1;
        contents.ants_by_seat[seat] -= 1;
    }

    /// How many enemies an ant of `seat` has on `cell`.
    pub fn enemies_around(&self, cell: Cell, seat: usize) -> u16 {
        cell.block().iter().map(|&near| self.at(near).enemies_of(seat)).sum()
    }
}
