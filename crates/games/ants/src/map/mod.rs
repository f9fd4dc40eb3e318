//! Maps and their text form: a row a line, north first.

mod generate;

use std::fmt;
use std::str::FromStr;

use botyard_core::text::counted;
use botyard_core::{InputError, Seed};
use serde::{Deserialize, Serialize};

use crate::grid::{Cell, Grid};

pub const MAX_COLONIES: usize = 8;
pub const MAX_SIDE: usize = 512;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Terrain {
    Water,
    Ground,
    /// With its seat.
    Hill(u8),
    /// With its starting size.
    Pile(u8),
}

impl Terrain {
    fn from_symbol(symbol: char) -> Option<Self> {
        match symbol {
            '%' => Some(Self::Water),
            '.' => Some(Self::Ground),
            'A'..='H' => Some(Self::Hill(symbol as u8 - b'A')),
            '1'..='9' => Some(Self::Pile(symbol as u8 - b'0')),
            _ => None,
        }
    }

    fn symbol(self) -> char {
        match self {
            Self::Water => '%',
            Self::Ground => '.',
            Self::Hill(seat) => (b'A' + seat).into(),
            Self::Pile(size) => (b'0' + size).into(),
        }
    }
}

/// Its south-west corner is at (0, 0). In JSON it is the list of its rows.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
pub struct Map {
    pub(crate) terrain: Grid<Terrain>,
    /// In seat order.
    pub(crate) hills: Vec<Cell>,
}

impl botyard_core::Map for Map {
    fn generate(players: usize, seed: Seed) -> Self {
        generate::generate(players, seed)
    }

    fn check_room(&self, players: usize) -> Result<(), InputError> {
        botyard_core::check_room(1..=self.hills.len(), "hill", players)
    }
}

impl FromStr for Map {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let mut rows: Vec<Vec<Terrain>> = Vec::new();
        let mut hill_lines = [None; MAX_COLONIES];
        let lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim));
        for (number, line) in lines.filter(|(_, line)| !line.is_empty()) {
            let fail = |cause: String| InputError::new(cause).on_line(number);
            if rows.len() == MAX_SIDE {
                return Err(fail(format!("the map has more than the limit of {MAX_SIDE} rows")));
            }
            let row = parse_row(line, rows.first().map(Vec::len)).map_err(fail)?;
            for &terrain in &row {
                if let Terrain::Hill(seat) = terrain
                    && let Some(first) = hill_lines[usize::from(seat)].replace(number)
                {
                    return Err(fail(format!(
                        "hill {} is already on line {first}",
                        terrain.symbol()
                    )));
                }
            }
            rows.push(row);
        }
        check_hills(&hill_lines)?;
        let top = rows.len() - 1;
        let north_east = Cell::new(rows[0].len() as i32 - 1, top as i32);
        Ok(Self::new(Grid::from_fn(Cell::default(), north_east, |cell| {
            rows[top - cell.y as usize][cell.x as usize]
        })))
    }
}

fn parse_row(line: &str, width: Option<usize>) -> Result<Vec<Terrain>, String> {
    if line.chars().nth(MAX_SIDE).is_some() {
        return Err(format!("the row has more than the limit of {MAX_SIDE} cells"));
    }
    let parse_cell = |(column, symbol): (usize, char)| {
        Terrain::from_symbol(symbol).ok_or_else(|| {
            format!(
                "unknown symbol {symbol:?} in column {column}; \
                 use % for water, . for ground, A to H for hills and 1 to 9 for piles"
            )
        })
    };
    let row: Vec<Terrain> = (1..).zip(line.chars()).map(parse_cell).collect::<Result<_, _>>()?;
    match width {
        Some(width) if width != row.len() => Err(format!(
            "the row has {}, and the first row has {width}",
            counted(row.len(), "cell")
        )),
        _ => Ok(row),
    }
}

fn check_hills(lines: &[Option<usize>; MAX_COLONIES]) -> Result<(), InputError> {
    let count = lines.iter().flatten().count();
    if let Some((stray, line)) = (count..MAX_COLONIES).find_map(|seat| Some((seat, lines[seat]?))) {
        let missing = lines.iter().take_while(|line| line.is_some()).count();
        let [stray, missing] = [stray, missing].map(|seat| Terrain::Hill(seat as u8).symbol());
        let cause = format!("the map has hill {stray} but no hill {missing}");
        return Err(InputError::new(cause).on_line(line));
    }
    if count == 0 {
        return Err(InputError::new("the map has no hill; mark the first with A"));
    }
    Ok(())
}

impl Map {
    fn new(terrain: Grid<Terrain>) -> Self {
        let mut hills: Vec<(u8, Cell)> = (terrain.cells())
            .filter_map(|cell| match terrain[cell] {
                Terrain::Hill(seat) => Some((seat, cell)),
                _ => None,
            })
            .collect();
        hills.sort();
        Self { terrain, hills: hills.into_iter().map(|(_, cell)| cell).collect() }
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
        let (wide, tall) =
            ("A".to_owned() + &".".repeat(512), "A\n".to_owned() + &".\n".repeat(512));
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
