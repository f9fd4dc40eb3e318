//! The two stock loops. Each is a whole referee for a game that has an `Env` and a `Codec`.

mod actor;
mod all_at_once;
mod stock_referee;
mod turn_by_turn;

pub(crate) use all_at_once::AllAtOnceLoop;
pub(crate) use turn_by_turn::TurnByTurnLoop;
