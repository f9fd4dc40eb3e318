//! What a hive sees: the 5x5 cells around each of its ants.

use std::hint::select_unpredictable;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::grid::{Cell, Move};
use crate::map::Terrain;
use crate::rules::{Ant, World};

/// How far an ant sees.
pub const SIGHT: i32 = 2;

/// One ant and what it sees.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct AntView {
    /// Cells east of the colony's own hill.
    pub xcoord: i16,
    /// Cells north of the colony's own hill.
    pub ycoord: i16,
    /// 1 if the ant is laden, else 0.
    pub food: u8,
    /// The 5x5 cells around the ant, row by row from the north-west corner.
    pub area: [Tile; 25],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Tile {
    Water,
    Empty,
    Food,
    Home,
    /// Another colony's hill.
    Hill,
    Friend,
    Foe,
}

/// Where each of an area's tiles lies, seen from the ant.
const AREA: [Cell; 25] = {
    let mut offsets = [Cell::new(0, 0); 25];
    let mut index = 0;
    while index < 25 {
        offsets[index as usize] = Cell::new(index % 5 - SIGHT, SIGHT - index / 5);
        index += 1;
    }
    offsets
};

impl AntView {
    pub fn cell(&self) -> Cell {
        Cell::new(self.xcoord.into(), self.ycoord.into())
    }

    pub fn is_laden(&self) -> bool {
        self.food > 0
    }

    /// Each cell in sight, in the colony's coordinates.
    pub fn tiles(&self) -> impl Iterator<Item = (Cell, Tile)> {
        AREA.iter().zip(&self.area).map(|(&offset, &tile)| (self.cell() + offset, tile))
    }

    /// The tile that a move leads to.
    pub fn tile_ahead(&self, direction: Move) -> Tile {
        let Cell { x, y } = direction.offset();
        self.area[((SIGHT - y) * 5 + SIGHT + x) as usize]
    }
}

/// All that a seat is told in the coming round.
pub(crate) fn observe(world: &World, seat: usize) -> Vec<AntView> {
    let colony = &world.colonies()[seat];
    let tile = |cell: Cell| {
        let contents = world.board().at(cell);
        // The processor cannot guess the next tile, so these choices must not become branches.
        let mut tile = select_unpredictable(contents.food > 0, Tile::Food, Tile::Empty);
        tile = select_unpredictable(contents.terrain == Terrain::Water, Tile::Water, tile);
        if let Terrain::Hill(_) = contents.terrain {
            tile = if cell == colony.hill { Tile::Home } else { Tile::Hill };
        }
        tile = select_unpredictable(contents.enemies_of(seat) > 0, Tile::Foe, tile);
        select_unpredictable(contents.ants_of(seat) > 0, Tile::Friend, tile)
    };
    let see = |ant: &Ant| {
        let Cell { x, y } = ant.cell - colony.hill;
        // `AREA.map` compiles to a call for each tile, and this is where a match spends its time.
        let mut area = [Tile::Empty; 25];
        for (seen, &offset) in area.iter_mut().zip(&AREA) {
            *seen = tile(ant.cell + offset);
        }
        AntView { xcoord: x as i16, ycoord: y as i16, food: ant.laden.into(), area }
    };
    colony.ants.iter().map(see).collect()
}
