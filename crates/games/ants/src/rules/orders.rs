//! A round's input, and the short form that it has in replays.

use serde::{Deserialize, Serialize};

use crate::grid::Move;

/// One order for each colony, in seat order.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Orders(pub Vec<Order>);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Order {
    /// A move for each ant, oldest first, so none for a colony without ants.
    Moves(Vec<Move>),
    /// The hive missed the round, and its ants hold.
    Missed,
    Remove,
}

/// The moves of [`Move::ALL`] as they lie on a numeric keypad.
const KEYPAD: &str = "896321475";

impl From<Order> for String {
    fn from(order: Order) -> Self {
        match order {
            Order::Moves(moves) => {
                moves.iter().map(|&step| char::from(KEYPAD.as_bytes()[step as usize])).collect()
            }
            Order::Missed => "-".to_owned(),
            Order::Remove => "x".to_owned(),
        }
    }
}

impl TryFrom<String> for Order {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let parse = |key| {
            let index = KEYPAD.find(key).ok_or_else(|| format!("{key:?} is not a move"))?;
            Ok(Move::ALL[index])
        };
        match text.as_str() {
            "-" => Ok(Self::Missed),
            "x" => Ok(Self::Remove),
            keys => keys.chars().map(parse).collect::<Result<_, _>>().map(Self::Moves),
        }
    }
}
