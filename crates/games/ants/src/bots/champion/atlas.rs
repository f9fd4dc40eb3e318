//! What the colony has seen, in its own coordinates.

use crate::grid::{Cell, Grid, Move};
use crate::map::MAX_SIDE;
use crate::observation::{AntView, SIGHT, Tile};

pub const HOME: Cell = Cell::new(0, 0);
/// Unknown ground around all that is known, through which routes may hope to pass.
const MARGIN: i32 = 8;
/// For how many rounds a foe that is out of sight is thought to be where it was.
const FOE_MEMORY: u32 = 3;

#[derive(Debug, Clone, Copy)]
pub struct Patch {
    pub tile: Tile,
    /// The round in which it was last in sight; 0 for never.
    pub seen: u32,
}

const UNKNOWN: Patch = Patch { tile: Tile::Empty, seen: 0 };

pub struct Atlas {
    patches: Grid<Patch>,
    /// Goes up whenever routes may have changed.
    pub edition: u32,
    pub round: u32,
    /// Of other colonies.
    pub hills: Vec<Cell>,
    /// One for each cell, however many stand on it.
    pub foes: Vec<Cell>,
    /// Food that has come into sight this round.
    pub finds: Vec<Cell>,
}

impl Atlas {
    pub fn new() -> Self {
        let margin = Cell::new(MARGIN, MARGIN);
        let patches = Grid::from_fn(HOME - margin, margin, |_| UNKNOWN);
        Self { patches, edition: 0, round: 0, hills: vec![], foes: vec![], finds: vec![] }
    }

    pub fn observe(&mut self, ants: &[AntView]) {
        self.round += 1;
        self.finds.clear();
        for ant in ants.iter().filter(|ant| ant.cell().distance(HOME) < MAX_SIDE as i32) {
            self.make_room_around(ant.cell());
            ant.tiles().for_each(|(cell, tile)| self.note(cell, tile));
        }
        let (patches, round) = (&mut self.patches, self.round);
        self.foes.sort();
        self.foes.dedup();
        self.foes.retain(|&cell| {
            let patch = &mut patches[cell];
            if patch.tile == Tile::Foe && round - patch.seen >= FOE_MEMORY {
                patch.tile = Tile::Empty;
            }
            patch.tile == Tile::Foe
        });
    }

    fn note(&mut self, cell: Cell, tile: Tile) {
        let before = std::mem::replace(&mut self.patches[cell], Patch { tile, seen: self.round });
        match tile {
            _ if tile == before.tile => {}
            Tile::Water => self.edition += 1,
            Tile::Food => self.finds.push(cell),
            Tile::Foe => self.foes.push(cell),
            Tile::Hill if !self.hills.contains(&cell) => self.hills.push(cell),
            _ => {}
        }
    }

    fn make_room_around(&mut self, cell: Cell) {
        let reach = Cell::new(SIGHT + 2, SIGHT + 2);
        if self.patches.get(cell - reach).is_some() && self.patches.get(cell + reach).is_some() {
            return;
        }
        let (low, high) = self.patches.corners();
        // Growing by a share of the size keeps the copying cheap on large maps.
        let more = MARGIN.max(low.distance(high) / 8);
        self.patches = Grid::from_fn(
            Cell::new(low.x.min(cell.x - more), low.y.min(cell.y - more)),
            Cell::new(high.x.max(cell.x + more), high.y.max(cell.y + more)),
            |cell| self.at(cell),
        );
        self.edition += 1;
    }

    pub fn at(&self, cell: Cell) -> Patch {
        self.patches.get(cell).copied().unwrap_or(UNKNOWN)
    }

    pub fn is_water(&self, cell: Cell) -> bool {
        self.at(cell).tile == Tile::Water
    }

    pub fn corners(&self) -> (Cell, Cell) {
        self.patches.corners()
    }

    pub fn area(&self) -> usize {
        self.patches.area()
    }

    /// Takes unknown cells for ground.
    pub fn distances_to(&self, goal: Cell) -> Grid<u16> {
        self.patches.distances([goal], &Move::STEPS, |patch| patch.tile != Tile::Water)
    }

    pub fn has_foe_within(&self, radius: i32, cell: Cell) -> bool {
        // Whichever is shorter: the list, or the square.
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
