//! One bot in one match: asking it, taking notes on it, and ending it.

mod ask;
mod config;
mod link;
mod notes;
mod progress;
mod redial;
mod relay;
mod send;
mod shutdown;
mod state;
#[cfg(test)]
mod tests;

pub use ask::Answer;
pub use config::{Forgives, ReplyLimits, SeatConfig, TurnLimit};
pub use link::Link;
pub use redial::advice_on_dialling;
pub use state::Seat;
