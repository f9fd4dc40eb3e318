//! A round's input, and the short form that it has in replays.

use serde::{Deserialize, Serialize};

use crate::grid::Move;

/// One order for each colony, in seat order.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Orders(pub Vec<Order>);

/// What one colony does in a round.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Order {
    /// A move for each ant, oldest first, so none for a colony without ants.
    Moves(Vec<Move>),
    /// The hive missed the round, and its ants hold.
    Missed,
    /// The referee removes the hive, and its ants die.
    Remove,
}

/// A character in a stored order that stands for no move.
#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a move")]
pub struct UnknownMoveKey(char);

/// The moves of [`Move::ALL`] as they lie on a numeric keypad.
const KEYPAD: &str = "896321475";

impl From<Order> for String {
    fn from(order: Order) -> Self {
        match order {
            Order::Moves(moves) => {
                let key = |&direction: &Move| char::from(KEYPAD.as_bytes()[direction as usize]);
                moves.iter().map(key).collect()
            }
            Order::Missed => "-".to_owned(),
            Order::Remove => "x".to_owned(),
        }
    }
}

impl TryFrom<String> for Order {
    type Error = UnknownMoveKey;

    fn try_from(text: String) -> Result<Self, UnknownMoveKey> {
        let parse = |key| {
            let index = KEYPAD.find(key).ok_or(UnknownMoveKey(key))?;
            Ok(Move::ALL[index])
        };
        match text.as_str() {
            "-" => Ok(Self::Missed),
            "x" => Ok(Self::Remove),
            keys => keys.chars().map(parse).collect::<Result<_, _>>().map(Self::Moves),
        }
    }
}
