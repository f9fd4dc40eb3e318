//! Maps and their text form: a row a line, north first.

mod generate;
mod parse;
mod terrain;

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use botyard_core::{InputError, Seed};
pub use parse::MAX_SIDE;
use serde::{Deserialize, Serialize};
pub use terrain::{MAX_COLONIES, Terrain};

use crate::grid::{Cell, Grid};

/// The terrain of a match. Its south-west corner is at (0, 0). In JSON it is the list of its rows.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
pub struct Map {
    pub(crate) terrain: Grid<Terrain>,
    /// The cells of the hills, in seat order.
    pub(crate) hills: Vec<Cell>,
}

impl botyard_core::Map for Map {
    fn generate(players: usize, seed: Seed) -> Self {
        Self::new(generate::generate(players, seed))
    }

    fn check_room(&self, players: usize) -> Result<(), InputError> {
        botyard_core::check_room(1..=self.hills.len(), "hill", players)
    }
}

impl FromStr for Map {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        parse::parse(text).map(Self::new)
    }
}

impl Map {
    fn new(terrain: Grid<Terrain>) -> Self {
        let mut hills_by_seat = BTreeMap::new();
        for cell in terrain.cells() {
            if let Terrain::Hill(seat) = terrain[cell] {
                hills_by_seat.insert(seat, cell);
            }
        }
        Self { terrain, hills: hills_by_seat.into_values().collect() }
    }

    fn rows(&self) -> Vec<String> {
        let (_, north_east) = self.terrain.corners();
        let row = |y| (0..=north_east.x).map(|x| self.terrain[Cell::new(x, y)].symbol()).collect();
        (0..=north_east.y).rev().map(row).collect()
    }
}

impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rows().join("\n"))
    }
}

impl From<Map> for Vec<String> {
    fn from(map: Map) -> Self {
        map.rows()
    }
}

impl TryFrom<Vec<String>> for Map {
    type Error = InputError;

    fn try_from(rows: Vec<String>) -> Result<Self, InputError> {
        rows.join("\n").parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn north_is_the_first_line() {
        assert_eq!("B..\n..A".parse::<Map>().unwrap().hills, [Cell::new(2, 0), Cell::new(0, 1)]);
    }

    #[test]
    fn line_ends_spaces_and_blank_lines_do_not_matter() {
        assert_eq!("\r\n A.3 \t\r\n\r\n%.B\r\n\r\n".parse::<Map>(), "A.3\n%.B".parse());
    }

    #[test]
    fn a_broken_map_is_refused_with_its_line_and_cause() {
        let wide = "A".to_owned() + &".".repeat(512);
        let tall = "A\n".to_owned() + &".\n".repeat(512);
        let cases = [
            ("A..\n\n.x.", "line 3: unknown symbol 'x' in column 2"),
            ("A..\n..", "line 2: the row has 2 cells, and the first row has 3"),
            ("A..\n..A", "line 2: hill A is already on line 1"),
            ("A..\n..C", "line 2: the map has hill C but no hill B"),
            ("...", "the map has no hill"),
            ("", "the map has no hill"),
            (&wide, "line 1: the row has more than the limit of 512 cells"),
            (&tall, "line 513: the map has more than the limit of 512 rows"),
        ];
        for (text, message) in cases {
            let error = text.parse::<Map>().unwrap_err().to_string();
            assert!(error.starts_with(message), "{error}");
        }
    }
}
