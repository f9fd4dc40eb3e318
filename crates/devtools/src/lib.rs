//! The tools for a bot's author: `new`, `check`, `rerun` and `transcript`. They work for any game.

mod check;
pub mod new_bot;
mod rerun;
mod smoke_test;
mod transcript;

pub use check::{check, check_in_sandbox, check_with_inaction};
pub use rerun::{Difference, RerunPlan, RerunResult, rerun};
pub use smoke_test::{SmokeTest, diagnose_match, smoke_test};
pub use transcript::transcribe;
