//! What a tournament stores of each match.

use botyard_core::MatchResult;
use serde::{Deserialize, Serialize};

use crate::{Problem, ReplyTimes};

/// One match of a tournament, as a line of `results.jsonl`.
#[derive(Debug, Serialize, Deserialize)]
pub struct MatchRecord {
    #[serde(rename = "match")]
    pub number: u64,
    pub round: usize,
    /// The map's number. Each table of the round plays it once from every seat.
    pub map: u64,
    /// Each seat's index among the entrants.
    pub bots: Vec<usize>,
    #[serde(flatten)]
    pub result: MatchResult,
    pub replay: Option<String>,
    pub replies: Vec<ReplyTimes>,
    /// What went wrong with the bots. The first release did not store this.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<Problem>,
}

impl MatchRecord {
    pub(super) fn problems_of(&self, seat: usize) -> Vec<Problem> {
        let stored = self.problems.iter().filter(|problem| problem.seat == seat);
        let mut problems = Vec::from_iter(stored.cloned());
        if problems.is_empty() {
            problems.extend(Problem::of_result(&self.result, seat));
        }
        problems
    }
}
