//! The JSON bodies that cross the wire between the referee and a hive.

use std::borrow::Cow;

use botyard_core::text::{counted, excerpt};
use botyard_referee::{BadReply, Codec, ReplyLimits, Request};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{AntView, Move, Settings, Tile, World};

/// The letter for two tiles of water. The other pairs follow it, and JSON escapes none of them.
const FIRST_PAIR_LETTER: u8 = b'(';
const TILE_KINDS: u8 = Tile::Foe as u8 + 1;

/// A request to a hive.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "action", rename_all = "lowercase")]
#[schemars(rename = "Request")]
pub enum HiveRequest<'a> {
    /// The answer is a list with one move for each ant, in the same order.
    Round { count: usize, ants: Cow<'a, [AntView]> },
    /// The answer is `OK` or nothing, and the hive exits.
    Quit { reason: String },
}

impl HiveRequest<'_> {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a request is JSON")
    }
}

impl Codec for World {
    fn reply_limits(settings: &Settings) -> ReplyLimits {
        ReplyLimits {
            turn_name: "round",
            ..ReplyLimits::new(settings.timeout.0, settings.startup.0)
        }
    }

    fn write_request(ants: &Vec<AntView>) -> Request {
        Request::new(HiveRequest::Round { count: ants.len(), ants: ants.into() }.to_json())
    }

    /// A letter for every two tiles that an ant sees. `painter/wire.js` unpacks them.
    fn pack_request(ants: &Vec<AntView>) -> Option<String> {
        let mut letters = Vec::new();
        for ant in ants {
            let (pairs, last) = ant.area.as_chunks();
            let letter = |&[first, second]: &[Tile; 2]| first as u8 + TILE_KINDS * second as u8;
            letters.extend(pairs.iter().map(|pair| FIRST_PAIR_LETTER + letter(pair)));
            letters.extend(last.iter().map(|&tile| FIRST_PAIR_LETTER + tile as u8));
        }
        String::from_utf8(letters).ok()
    }

    fn read_reply(ants: &Vec<AntView>, reply: &[u8]) -> Result<Vec<Move>, BadReply> {
        parse_moves(reply, ants.len())
    }

    fn write_reply(_: &Vec<AntView>, moves: &Vec<Move>) -> String {
        serde_json::to_string(moves).expect("moves are JSON")
    }
}

/// Reads the reply to a round with this many ants.
pub fn parse_moves(reply: &[u8], ants: usize) -> Result<Vec<Move>, BadReply> {
    let Ok(items) = serde_json::from_slice::<Vec<&RawValue>>(reply) else {
        let quote = excerpt(reply);
        let got = if quote.is_empty() { "got nothing".to_owned() } else { format!("got: {quote}") };
        return Err(BadReply::malformed(format!("expected a JSON list of moves, {got}")));
    };
    if items.len() != ants {
        let expected = counted(ants, "move");
        let got = items.len();
        let quote = excerpt(reply);
        return Err(BadReply::malformed(format!("expected {expected}, got {got}: {quote}")));
    }
    items.into_iter().map(|item| parse_move(item.get())).collect()
}

fn parse_move(json: &str) -> Result<Move, BadReply> {
    // serde would also read the object `{"N":null}` as a move.
    if json.starts_with('"')
        && let Ok(direction) = serde_json::from_str(json)
    {
        return Ok(direction);
    }
    let got = excerpt(json.as_bytes());
    Err(BadReply::malformed(format!(
        "unknown move {got}; the moves are N, NE, E, SE, S, SW, W, NW and H"
    )))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wire::Dialect;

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
            let error = parse_moves(reply.as_bytes(), 2).unwrap_err().problem;
            assert!(error.starts_with(message), "{error}");
        }
        assert_eq!(parse_moves(b" [ \"NE\",\r\n\"H\" ]\r", 2), Ok(vec![Move::NE, Move::H]));
    }

    #[test]
    fn the_longest_default_request_fits_one_read_of_4096_bytes() {
        let ant = AntView { xcoord: -511, ycoord: -511, food: 1, area: [Tile::Water; 25] };
        let mut ants = vec![ant; crate::Settings::default().max_ants as usize];
        // Only `friend` is longer than `water`, and at most every ant sees every ant.
        for ant in &mut ants {
            ant.area[..15].fill(Tile::Friend);
        }
        assert_eq!(Dialect::Framed.request(&World::write_request(&ants).body).len(), 4083);
    }
}
