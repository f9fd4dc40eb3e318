//! What is counted of one entrant: its results, how it lost, and its problems.

use std::collections::BTreeMap;

use botyard_core::{Criterion, MatchResult, Status};
use botyard_stats::Tally;
use itertools::Itertools;

use super::MatchRecord;
use crate::problem::MAX_EXAMPLES;
use crate::{Problem, ProblemKind, ReplyTimes};

/// What is counted of one entrant over the whole tournament.
#[derive(Debug, Clone, Default)]
pub struct EntrantTotals {
    pub tally: Tally,
    pub by_seat: BTreeMap<usize, Tally>,
    /// The sum of the scores of all its opponents in all its matches.
    pub opponents_score: i64,
    /// The number of missed and refused replies.
    pub errors: u64,
    pub replies: ReplyTimes,
    pub losses: BTreeMap<LossReason, Losses>,
    pub problems: BTreeMap<ProblemKind, RepeatedProblem>,
    /// The first match in which it was removed or made an error, with the result's sentence.
    pub first_problem: Option<(u64, String)>,
}

/// What has put a bot behind the winner of a match.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum LossReason {
    Removed,
    Eliminated,
    /// The winner was ahead by the criterion of this name.
    Behind(String),
    /// The same, where the bot was removed and so was the winner.
    BehindAmongRemoved(String),
    /// The result was stored without its criteria.
    Unknown,
}

/// The matches that a bot has lost for one reason.
#[derive(Debug, Clone)]
pub struct Losses {
    pub matches: u64,
    pub first_match: u64,
}

/// One kind of problem of one bot.
#[derive(Debug, Clone, Default)]
pub struct RepeatedProblem {
    /// The number of matches that had it.
    pub matches: u64,
    /// The first few that differ, each with the first match that had it.
    pub examples: Vec<(u64, Problem)>,
}

impl EntrantTotals {
    /// Counts a match in which the bot had this seat. `ranks` has the rank of each seat.
    pub(crate) fn add(&mut self, record: &MatchRecord, seat: usize, ranks: &[usize]) {
        let players = &record.result.players;
        let player = &players[seat];
        self.tally.add(player.into(), ranks);
        self.by_seat.entry(seat).or_default().add(player.into(), ranks);
        for opponent in players[..seat].iter().chain(&players[seat + 1..]) {
            self.opponents_score = self.opponents_score.saturating_add(opponent.score);
        }
        self.errors += u64::from(player.errors);
        self.replies.add(record.replies[seat]);
        if let Some(reason) = LossReason::of(&record.result, seat) {
            let none = Losses { matches: 0, first_match: record.number };
            let losses = self.losses.entry(reason).or_insert(none);
            losses.matches += 1;
            losses.first_match = losses.first_match.min(record.number);
        }
        self.add_problems(record.number, record.problems_of(seat));
        let is_earliest = self.first_problem.as_ref().is_none_or(|first| record.number < first.0);
        if is_earliest && (player.status.is_fault() || player.errors > 0) {
            self.first_problem = Some((record.number, player.detail.clone().unwrap_or_default()));
        }
    }

    fn add_problems(&mut self, number: u64, problems: Vec<Problem>) {
        for kind in problems.iter().map(|problem| problem.kind).sorted().dedup() {
            self.problems.entry(kind).or_default().matches += 1;
        }
        for problem in problems {
            self.problems.entry(problem.kind).or_default().add_example(number, problem);
        }
    }
}

impl LossReason {
    /// `None` if nobody is ahead of the seat.
    fn of(result: &MatchResult, seat: usize) -> Option<Self> {
        let player = &result.players[seat];
        let winner = result.players.iter().min_by_key(|player| player.rank)?;
        if winner.rank == player.rank {
            return None;
        }
        let deciding = Criterion::deciding(&result.ranked_by, winner.seat, seat);
        Some(match deciding {
            Some(criterion) if !criterion.is_survival() => {
                let by = criterion.by.to_string();
                let were_removed = player.status.is_fault() && winner.status.is_fault();
                if were_removed { Self::BehindAmongRemoved(by) } else { Self::Behind(by) }
            }
            _ if player.status.is_fault() => Self::Removed,
            _ if player.status == Status::Eliminated => Self::Eliminated,
            _ => Self::Unknown,
        })
    }
}

impl RepeatedProblem {
    /// The examples do not depend on the order in which the matches end.
    fn add_example(&mut self, number: u64, problem: Problem) {
        let is_earlier_repeat =
            |(first, example): &(u64, Problem)| example.key == problem.key && *first <= number;
        if self.examples.iter().any(is_earlier_repeat) {
            return;
        }
        self.examples.retain(|(_, example)| example.key != problem.key);
        let place = self.examples.partition_point(|(first, _)| *first <= number);
        self.examples.insert(place, (number, problem));
        self.examples.truncate(MAX_EXAMPLES);
    }
}
