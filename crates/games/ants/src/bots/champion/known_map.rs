//! What the colony has seen, in its own coordinates.

use crate::grid::{Cell, Grid, Move};
use crate::map::MAX_SIDE;
use crate::observation::{AntView, SIGHT, Tile};

/// The colony's own hill.
pub const HOME: Cell = Cell::new(0, 0);
/// The width of the unknown ground around all that is known, through which routes may pass.
const MARGIN: i32 = 8;
/// For how many rounds a foe that is out of sight is thought to be where it was.
const FOE_MEMORY: u32 = 3;

/// What was last seen on one cell.
#[derive(Debug, Clone, Copy)]
pub struct KnownCell {
    pub tile: Tile,
    /// The round in which it was last in sight; 0 for never.
    pub seen: u32,
}

const UNKNOWN: KnownCell = KnownCell { tile: Tile::Empty, seen: 0 };

/// All that the colony has seen. It grows as the ants explore.
pub struct KnownMap {
    cells: Grid<KnownCell>,
    /// A number that goes up whenever routes may have changed.
    pub revision: u32,
    pub round: u32,
    /// The hills of other colonies.
    pub hills: Vec<Cell>,
    /// The cells that hold foes, each once, however many stand on it.
    pub foes: Vec<Cell>,
    /// Food that has come into sight this round.
    pub new_food: Vec<Cell>,
}

impl KnownMap {
    pub fn new() -> Self {
        let margin = Cell::new(MARGIN, MARGIN);
        let cells = Grid::from_fn(HOME - margin, margin, |_| UNKNOWN);
        Self { cells, revision: 0, round: 0, hills: vec![], foes: vec![], new_food: vec![] }
    }

    pub fn observe(&mut self, ants: &[AntView]) {
        self.round += 1;
        self.new_food.clear();
        for ant in ants.iter().filter(|ant| ant.cell().distance(HOME) < MAX_SIDE as i32) {
            self.make_room_around(ant.cell());
            for (cell, tile) in ant.tiles() {
                self.note(cell, tile);
            }
        }
        self.forget_old_foes();
    }

    fn forget_old_foes(&mut self) {
        self.foes.sort();
        self.foes.dedup();
        self.foes.retain(|&cell| {
            let known = &mut self.cells[cell];
            if known.tile == Tile::Foe && self.round - known.seen >= FOE_MEMORY {
                known.tile = Tile::Empty;
            }
            known.tile == Tile::Foe
        });
    }

    fn note(&mut self, cell: Cell, tile: Tile) {
        let before = std::mem::replace(&mut self.cells[cell], KnownCell { tile, seen: self.round });
        match tile {
            _ if tile == before.tile => {}
            Tile::Water => self.revision += 1,
            Tile::Food => self.new_food.push(cell),
            Tile::Foe => self.foes.push(cell),
            Tile::Hill if !self.hills.contains(&cell) => self.hills.push(cell),
            _ => {}
        }
    }

    fn make_room_around(&mut self, cell: Cell) {
        let reach = Cell::new(SIGHT + 2, SIGHT + 2);
        if self.cells.get(cell - reach).is_some() && self.cells.get(cell + reach).is_some() {
            return;
        }
        let (low, high) = self.cells.corners();
        // Growing by a share of the size keeps the copying cheap on large maps.
        let more = MARGIN.max(low.distance(high) / 8);
        self.cells = Grid::from_fn(
            Cell::new(low.x.min(cell.x - more), low.y.min(cell.y - more)),
            Cell::new(high.x.max(cell.x + more), high.y.max(cell.y + more)),
            |cell| self.at(cell),
        );
        self.revision += 1;
    }

    pub fn at(&self, cell: Cell) -> KnownCell {
        self.cells.get(cell).copied().unwrap_or(UNKNOWN)
    }

    pub fn is_water(&self, cell: Cell) -> bool {
        self.at(cell).tile == Tile::Water
    }

    pub fn corners(&self) -> (Cell, Cell) {
        self.cells.corners()
    }

    pub fn area(&self) -> usize {
        self.cells.area()
    }

    /// The steps from each cell to the goal, if all unknown cells are ground.
    pub fn distances_to(&self, goal: Cell) -> Grid<u16> {
        self.cells.distances([goal], &Move::STEPS, |known| known.tile != Tile::Water)
    }

    pub fn has_foe_within(&self, radius: i32, cell: Cell) -> bool {
        // This searches the list or the square, whichever is shorter.
        if self.foes.len() < 25 {
            self.foes.iter().any(|foe| foe.distance(cell) <= radius)
        } else {
            cell.around(radius).any(|near| self.at(near).tile == Tile::Foe)
        }
    }

    /// Whether a known foe could be next to `cell` after its coming move.
    pub fn is_threatened(&self, cell: Cell) -> bool {
        self.has_foe_within(2, cell)
    }
}
