//! What crosses the wire between the referee and a hive.

mod dialect;
mod endpoint;

use botyard_core::text::{counted, excerpt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::grid::{Cell, Move};
use crate::map::Terrain;
use crate::rules::{Ant, World};
pub use dialect::{Dialect, Message, read_message};
pub(crate) use endpoint::Connection;
pub use endpoint::Endpoint;

/// How far an ant sees.
pub const SIGHT: i32 = 2;

/// A request to a hive.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "action", rename_all = "lowercase")]
pub enum Request {
    /// The answer is a list with one move for each ant, in the same order.
    Round { count: usize, ants: Vec<AntView> },
    /// The answer is `OK` or nothing, and the hive exits.
    Quit { reason: String },
}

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

impl Request {
    pub fn round(ants: Vec<AntView>) -> Self {
        Self::Round { count: ants.len(), ants }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a request is JSON")
    }
}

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
    pub fn tile_ahead(&self, step: Move) -> Tile {
        let Cell { x, y } = step.offset();
        self.area[((SIGHT - y) * 5 + SIGHT + x) as usize]
    }
}

/// All that a seat is told in the coming round.
pub fn view(world: &World, seat: usize) -> Vec<AntView> {
    let colony = &world.colonies()[seat];
    let tile = |cell: Cell| {
        let spot = world.board().at(cell);
        match spot.terrain {
            _ if spot.ants_of(seat) > 0 => Tile::Friend,
            _ if spot.enemies_of(seat) > 0 => Tile::Foe,
            Terrain::Water => Tile::Water,
            Terrain::Hill(_) if cell == colony.hill => Tile::Home,
            Terrain::Hill(_) => Tile::Hill,
            _ if spot.food > 0 => Tile::Food,
            _ => Tile::Empty,
        }
    };
    let see = |ant: &Ant| {
        let Cell { x, y } = ant.cell - colony.hill;
        let area = AREA.map(|offset| tile(ant.cell + offset));
        AntView { xcoord: x as i16, ycoord: y as i16, food: ant.laden.into(), area }
    };
    colony.ants.iter().map(see).collect()
}

pub fn moves_to_json(moves: &[Move]) -> String {
    serde_json::to_string(moves).expect("moves are JSON")
}

/// Reads the reply to a round, or says what is wrong with it.
pub fn parse_moves(reply: &[u8], ants: usize) -> Result<Vec<Move>, String> {
    let items: Vec<&RawValue> =
        serde_json::from_slice(reply).map_err(|_| match excerpt(reply) {
            quote if quote.is_empty() => "expected a JSON list of moves, got nothing".to_owned(),
            quote => format!("expected a JSON list of moves, got: {quote}"),
        })?;
    if items.len() != ants {
        let (expected, got) = (counted(ants, "move"), items.len());
        return Err(format!("expected {expected}, got {got}: {}", excerpt(reply)));
    }
    let parse = |item: &RawValue| {
        // serde would also read the object `{"N":null}` as a move.
        let text = Some(item.get()).filter(|json| json.starts_with('"'));
        text.and_then(|json| serde_json::from_str(json).ok()).ok_or_else(|| {
            let got = excerpt(item.get().as_bytes());
            format!("unknown move {got}; the moves are N, NE, E, SE, S, SW, W, NW and H")
        })
    };
    items.into_iter().map(parse).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_reply_is_explained() {
        let cases = [
            (r#"["N"]"#, r#"expected 2 moves, got 1: ["N"]"#),
            (r#"["N","n"]"#, r#"unknown move "n"; the moves are N, NE,"#),
            (r#"["N",{"N":null}]"#, r#"unknown move {"N":null};"#),
            ("['N','S']", "expected a JSON list of moves, got: ['N','S']"),
            (r#"{"moves":[]}"#, "expected a JSON list of moves, got: {"),
            ("", "expected a JSON list of moves, got nothing"),
        ];
        for (reply, message) in cases {
            let error = parse_moves(reply.as_bytes(), 2).unwrap_err();
            assert!(error.starts_with(message), "{error}");
        }
        assert_eq!(parse_moves(b" [ \"NE\",\r\n\"H\" ]\r", 2), Ok(vec![Move::NE, Move::H]));
    }

    #[test]
    fn the_longest_default_request_fits_one_read_of_4096_bytes() {
        let ant = AntView { xcoord: -511, ycoord: -511, food: 1, area: [Tile::Water; 25] };
        let mut ants = vec![ant; crate::Settings::default().max_ants as usize];
        // Only `friend` is longer than `water`, and at most every ant sees every ant.
        ants.iter_mut().for_each(|ant| ant.area[..15].fill(Tile::Friend));
        assert_eq!(Dialect::Framed.request(&Request::round(ants).to_json()).len(), 4083);
    }
}
