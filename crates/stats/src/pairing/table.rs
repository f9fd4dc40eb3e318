//! The bots that play together, and their seats.

/// The bots that play matches together.
pub type Table = Vec<usize>;

/// A table's seats in one of its matches. As many turns as it has bots give each one every seat.
pub fn rotated<T: Clone>(table: &[T], turn: usize) -> Vec<T> {
    let mut seats = table.to_vec();
    seats.rotate_left(turn);
    seats
}
