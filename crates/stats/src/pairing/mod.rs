//! Who sits at a table with whom. Bots are numbers.

mod knockout;
mod ladder;
mod round_robin;
mod seating;
mod swiss;
mod table;

pub use knockout::{bracket, bracket_after};
pub use ladder::{Contender, ladder_table};
pub use round_robin::{gauntlet, round_robin};
pub use seating::{maps_for_both_directions, seatings, shuffle};
pub use swiss::swiss_round;
pub use table::{Table, TableSizes};
