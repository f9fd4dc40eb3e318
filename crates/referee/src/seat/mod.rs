//! One bot in one match: asking it, taking notes on it, and ending it.

mod ask;
mod link;
mod notes;
mod redial;
mod rules;
mod shutdown;
mod state;
#[cfg(test)]
mod tests;

pub use ask::Answer;
pub use link::Link;
pub use rules::{AskRules, Forgives, SeatRules, TurnLimit};
pub use state::{Seat, SeatLease};
