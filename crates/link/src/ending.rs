use std::fmt;

use serde::{Deserialize, Serialize};

/// How a program has ended, as its keeper reports it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Killed(i32),
    NotStarted(String),
    /// With the sandbox's limit that it passed.
    OverBudget(String),
    /// The keeper itself was killed, and took the program with it.
    Lost,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exited(status) => write!(f, "exited with status {status}"),
            Self::Killed(signal) => write!(f, "was killed by signal {signal}"),
            Self::NotStarted(cause) => write!(f, "could not start: {cause}"),
            Self::OverBudget(limit) => write!(f, "went past {limit}"),
            Self::Lost => write!(f, "was killed"),
        }
    }
}
