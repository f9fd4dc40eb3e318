//! Reading the text form of a map.

use botyard_core::InputError;
use botyard_core::text::counted;

use super::terrain::{MAX_COLONIES, Terrain};
use crate::grid::{Cell, Grid};

/// The most rows in a map, and the most cells in a row.
pub const MAX_SIDE: usize = 512;

/// For each seat, the number of the line that has its hill.
type HillLines = [Option<usize>; MAX_COLONIES];

pub fn parse(text: &str) -> Result<Grid<Terrain>, InputError> {
    let mut rows: Vec<Vec<Terrain>> = Vec::new();
    let mut hill_lines = [None; MAX_COLONIES];
    let lines = text.lines().flat_map(|line| line.split('\r')).map(str::trim);
    for (number, line) in (1..).zip(lines) {
        if line.is_empty() {
            continue;
        }
        if rows.len() == MAX_SIDE {
            let cause = format!("the map has more than the limit of {MAX_SIDE} rows");
            return Err(InputError::new(cause).on_line(number));
        }
        let width = rows.first().map(Vec::len);
        let row = parse_row(line, width).map_err(|error| error.on_line(number))?;
        note_hills(&row, number, &mut hill_lines)?;
        rows.push(row);
    }
    check_hills(&hill_lines)?;
    let top = rows.len() - 1;
    let north_east = Cell::new(rows[0].len() as i32 - 1, top as i32);
    let terrain_at = |cell: Cell| rows[top - cell.y as usize][cell.x as usize];
    Ok(Grid::from_fn(Cell::default(), north_east, terrain_at))
}

fn parse_row(line: &str, width: Option<usize>) -> Result<Vec<Terrain>, InputError> {
    if line.chars().nth(MAX_SIDE).is_some() {
        let cause = format!("the row has more than the limit of {MAX_SIDE} cells");
        return Err(InputError::new(cause));
    }
    let mut row = Vec::new();
    for (column, symbol) in (1..).zip(line.chars()) {
        let Some(terrain) = Terrain::from_symbol(symbol) else {
            return Err(InputError::new(format!(
                "unknown symbol {symbol:?} in column {column}; \
                 use % for water, . for ground, A to H for hills and 1 to 9 for piles"
            )));
        };
        row.push(terrain);
    }
    if let Some(width) = width
        && width != row.len()
    {
        let cells = counted(row.len(), "cell");
        return Err(InputError::new(format!("the row has {cells}, and the first row has {width}")));
    }
    Ok(row)
}

/// Notes the line of each hill in a row, and refuses a hill that has been seen before.
fn note_hills(row: &[Terrain], line: usize, hill_lines: &mut HillLines) -> Result<(), InputError> {
    for &terrain in row {
        let Terrain::Hill(seat) = terrain else { continue };
        if let Some(first) = hill_lines[usize::from(seat)].replace(line) {
            let cause = format!("hill {} is already on line {first}", terrain.symbol());
            return Err(InputError::new(cause).on_line(line));
        }
    }
    Ok(())
}

/// Refuses a map whose hills are not lettered from A without a gap.
fn check_hills(hill_lines: &HillLines) -> Result<(), InputError> {
    let count = hill_lines.iter().flatten().count();
    if count == 0 {
        return Err(InputError::new("the map has no hill; mark the first with A"));
    }
    let letter = |seat: usize| Terrain::Hill(seat as u8).symbol();
    let first_missing = hill_lines.iter().take_while(|line| line.is_some()).count();
    for (seat, line) in hill_lines.iter().enumerate().skip(count) {
        if let Some(line) = *line {
            let missing = letter(first_missing);
            let cause = format!("the map has hill {} but no hill {missing}", letter(seat));
            return Err(InputError::new(cause).on_line(line));
        }
    }
    Ok(())
}
