//! Who sits at a table with whom. Bots are numbers.

mod knockout;
mod ladder;
mod round_robin;
mod swiss;

pub use knockout::{bracket, bracket_after};
pub use ladder::{Contender, ladder_table};
pub use round_robin::{gauntlet, round_robin};
pub use swiss::swiss_round;

pub type Table = Vec<usize>;

/// A table's seats in one of its matches. As many turns as it has bots give each one every seat.
pub fn rotated<T: Clone>(table: &[T], turn: usize) -> Vec<T> {
    let mut seats = table.to_vec();
    seats.rotate_left(turn);
    seats
}
