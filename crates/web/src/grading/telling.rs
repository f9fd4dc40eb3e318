//! Choosing the few matches from which a student learns the most.

use botyard_batch::ProblemKind;
use botyard_batch::grade::{Opponent, StudentGrade};
use botyard_batch::tournament::MatchRecord;
use itertools::Itertools;

const MOST_WITH_PROBLEMS: usize = 2;

/// Why a match was chosen.
#[derive(Clone, Copy)]
pub enum Reason {
    Problem(ProblemKind),
    WorstLoss,
    BestWin,
    Draw,
}

/// A match that a student's page shows.
pub struct TellingMatch<'a> {
    pub reason: Reason,
    pub record: &'a MatchRecord,
    /// The seat of the student's bot.
    pub seat: usize,
    pub opponent: &'a Opponent,
}

impl TellingMatch<'_> {
    /// By how much the bot's score is above the best of the others.
    fn lead(&self) -> i64 {
        let players = &self.record.result.players;
        let others = players.iter().filter(|player| player.seat != self.seat);
        let best = others.map(|player| player.score).max().unwrap_or(0);
        players[self.seat].score.saturating_sub(best)
    }

    fn is_lost(&self) -> bool {
        self.record.result.players[self.seat].rank > 1
    }

    fn is_won(&self) -> bool {
        let players = &self.record.result.players;
        players.iter().all(|player| (player.rank == 1) == (player.seat == self.seat))
    }

    fn has_removal(&self) -> bool {
        self.record.result.players[self.seat].status.is_fault()
    }
}

/// A match for each of the gravest problems, the worst loss at the next level, and the best win.
pub fn telling_matches<'a>(
    student: &StudentGrade<'a>,
    opponents: &'a [Opponent],
) -> Vec<TellingMatch<'a>> {
    let levels = Vec::from_iter(opponents.iter().zip(&student.levels));
    let matches_at = |index: usize, reason: Reason| {
        let (opponent, level) = levels[index];
        let telling = |&(seat, record)| TellingMatch { reason, record, seat, opponent };
        Vec::from_iter(level.matches.iter().map(telling))
    };

    let mut chosen = Vec::new();
    for kind in student.totals.problems.keys().take(MOST_WITH_PROBLEMS) {
        let has_it = |telling: &TellingMatch| {
            let mut problems = telling.record.problems.iter();
            problems.any(|problem| problem.seat == telling.seat && problem.kind == *kind)
        };
        chosen.extend(
            (0..levels.len())
                .flat_map(|index| matches_at(index, Reason::Problem(*kind)))
                .find(has_it),
        );
    }

    // A loss to the first opponent that is still too strong says more than one to the strongest.
    let mut failed_first = Vec::from_iter(0..levels.len());
    failed_first.sort_by_key(|&index| levels[index].1.is_passed);
    chosen.extend(failed_first.into_iter().find_map(|index| {
        let matches = matches_at(index, Reason::WorstLoss).into_iter();
        let losses = matches.filter(|telling| telling.is_lost() && !telling.has_removal());
        losses.min_by_key(TellingMatch::lead)
    }));
    chosen.extend((0..levels.len()).rev().find_map(|index| {
        let wins = matches_at(index, Reason::BestWin).into_iter().filter(TellingMatch::is_won);
        wins.max_by_key(TellingMatch::lead)
    }));
    if chosen.is_empty() && !levels.is_empty() {
        chosen.extend(matches_at(0, Reason::Draw).into_iter().next());
    }

    chosen.into_iter().unique_by(|telling| telling.record.number).collect()
}
