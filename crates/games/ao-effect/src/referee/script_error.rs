//! The ways in which an arena script fails its match.

use botyard_core::Fault;
use botyard_referee::MatchError;

/// With the participants' share, this keeps a round's replay within its limit.
pub const MAX_RECORDED_BYTES: usize = 128 << 20;
/// A replay holds a player's state a few levels down, and its reader stops at 128.
pub const MAX_STATE_DEPTH: usize = 100;

/// An arena script that has failed during a round, which leaves the match without a result.
#[derive(Debug, thiserror::Error)]
#[error("the arena script {file} failed: {problem} ({when})")]
pub struct ScriptFailed {
    pub file: String,
    /// The time and the call: `at 0:12, on PlayerAttack`.
    pub when: String,
    pub problem: ScriptProblem,
}

/// What an arena script has done wrong.
#[derive(Debug, thiserror::Error)]
pub enum ScriptProblem {
    /// Its process has ended, as it does when it goes over a budget.
    #[error("{0}")]
    Ended(Fault),
    /// It has raised this Lua error.
    #[error("{0}")]
    Threw(String),
    #[error("it has taken over `{0}`, which the lobby relies on; leave that as it is")]
    TookOver(String),
    #[error("Players must be a table from ids to states that JSON can hold: {0}")]
    BadPlayers(String),
    #[error("a state in Players has tables nested more than {MAX_STATE_DEPTH} deep")]
    DeepState,
    #[error("an entry of Balances must be a number of tokens, not `{0}`")]
    BadBalance(String),
    #[error("it did more than a replay can hold ({} MiB)", MAX_RECORDED_BYTES >> 20)]
    TooMuchOutput,
}

impl ScriptProblem {
    /// The error for a script that has this problem before any round.
    pub fn while_loading(self) -> MatchError {
        MatchError::BadScript(format!("the arena script did not load: {self}"))
    }
}

impl From<ScriptFailed> for MatchError {
    fn from(error: ScriptFailed) -> Self {
        Self::game(error)
    }
}
