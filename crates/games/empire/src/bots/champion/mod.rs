//! The champion values everything in money. Each turn it strikes where the odds pay, places its
//! units with the enemy's best reply in mind, and buys what gives the most for its price.

mod battle;
mod march;
mod settling;
mod spending;
mod strikes;
mod survey;
mod weights;

use super::Strategy;
use crate::rules::{Action, Position, Turn};
use survey::Survey;

#[derive(Default)]
pub struct Champion {
    marched_in_round: u32,
}

impl Strategy for Champion {
    fn moves(&mut self, position: &Position, turn: &Turn) -> Vec<Action> {
        if self.marched_in_round == position.round {
            return Vec::new();
        }
        let survey = Survey::new(position, turn.seat);
        strikes::best(&survey, turn).unwrap_or_else(|| {
            self.marched_in_round = position.round;
            march::plan(&survey, turn)
        })
    }

    fn purchases(&mut self, position: &Position, turn: &Turn) -> Vec<Action> {
        spending::plan(position, turn.seat)
    }
}
