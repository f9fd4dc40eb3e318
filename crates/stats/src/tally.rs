//! Counting a bot's wins, draws, losses, points, faults and scores.

use std::cmp::Ordering;

use botyard_core::PlayerResult;
use serde::{Deserialize, Serialize};

/// What a bot earns against one opponent: two for ranking above it, and one for a tie.
pub fn half_points(own_rank: usize, other_rank: usize) -> u32 {
    match own_rank.cmp(&other_rank) {
        Ordering::Less => 2,
        Ordering::Equal => 1,
        Ordering::Greater => 0,
    }
}

/// How one seat did in one match.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct SeatResult {
    pub seat: usize,
    pub rank: usize,
    pub score: i64,
    /// Whether the referee removed the bot.
    pub is_fault: bool,
}

impl From<&PlayerResult> for SeatResult {
    fn from(player: &PlayerResult) -> Self {
        Self {
            seat: player.seat,
            rank: player.rank,
            score: player.score,
            is_fault: player.status.is_fault(),
        }
    }
}

/// The totals of one bot over some matches. Only the public counts are stored in tables.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// The matches in which the bot had first place alone.
    pub wins: u64,
    /// The matches in which the bot shared first place.
    pub draws: u64,
    pub losses: u64,
    /// The matches from which the bot was removed. Each is also a win, a draw or a loss.
    pub faults: u64,
    #[serde(skip)]
    half_points: u64,
    #[serde(skip)]
    opponents: u64,
    #[serde(skip)]
    total_score: i64,
}

impl Tally {
    /// Counts one match. `ranks` holds the bot's own rank and those of its opponents. With only
    /// some of the opponents, the match counts as if the others had not played.
    pub fn add(&mut self, own: SeatResult, ranks: &[usize]) {
        let ahead = ranks.iter().filter(|&&rank| rank < own.rank).count() as u64;
        let behind = ranks.iter().filter(|&&rank| rank > own.rank).count() as u64;
        let opponents = ranks.len() as u64 - 1;
        let tied = opponents - ahead - behind;
        if ahead > 0 {
            self.losses += 1;
        } else if tied > 0 {
            self.draws += 1;
        } else {
            self.wins += 1;
        }
        self.faults += u64::from(own.is_fault);
        self.half_points += 2 * behind + tied;
        self.opponents += opponents;
        self.total_score = self.total_score.saturating_add(own.score);
    }

    pub fn matches(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The sum of the bot's [`half_points`] against every opponent in every match.
    pub fn half_points(&self) -> u64 {
        self.half_points
    }

    /// The number of opponents, counted once for each match.
    pub fn opponents(&self) -> u64 {
        self.opponents
    }

    pub fn total_score(&self) -> i64 {
        self.total_score
    }

    /// The share of its opponents that the bot has beaten, from 0 to 1. A tie counts half.
    pub fn share(&self) -> f64 {
        self.half_points as f64 / 2.0 / self.opponents.max(1) as f64
    }

    /// The [share](Self::share) in tenths of a percent, as a table shows it.
    pub(crate) fn percent_in_tenths(&self) -> i64 {
        rounded_tenths(50 * self.half_points as i64, self.opponents)
    }

    /// The mean score in tenths, as a table shows it.
    pub(crate) fn mean_score_in_tenths(&self) -> i64 {
        rounded_tenths(self.total_score, self.matches())
    }
}

/// A half is rounded up, below zero too.
fn rounded_tenths(total: i64, count: u64) -> i64 {
    let count = count.max(1) as i64;
    total.saturating_mul(10).saturating_add(count / 2).div_euclid(count)
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |sum, tally| Self {
            wins: sum.wins + tally.wins,
            draws: sum.draws + tally.draws,
            losses: sum.losses + tally.losses,
            faults: sum.faults + tally.faults,
            half_points: sum.half_points + tally.half_points,
            opponents: sum.opponents + tally.opponents,
            total_score: sum.total_score.saturating_add(tally.total_score),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ranked(rank: usize) -> SeatResult {
        SeatResult { rank, ..SeatResult::default() }
    }

    fn after_one_match(own: SeatResult, ranks: &[usize]) -> Tally {
        let mut tally = Tally::default();
        tally.add(own, ranks);
        tally
    }

    #[test]
    fn a_win_is_first_place_alone_and_a_draw_is_first_place_shared() {
        assert_eq!(after_one_match(ranked(1), &[1, 2, 3]).wins, 1);
        assert_eq!(after_one_match(ranked(1), &[1, 1, 3]).draws, 1);
        assert_eq!(after_one_match(ranked(2), &[1, 2, 2]).losses, 1);
    }

    #[test]
    fn first_place_alone_is_a_win_even_for_a_bot_that_was_removed() {
        let tally = after_one_match(SeatResult { is_fault: true, ..ranked(1) }, &[1, 2]);
        assert_eq!([tally.wins, tally.losses, tally.faults], [1, 0, 1]);
    }

    #[test]
    fn second_of_four_is_a_loss_with_two_thirds_of_the_points() {
        let tally = after_one_match(ranked(2), &[1, 2, 3, 4]);
        assert_eq!(tally.losses, 1);
        assert_eq!(tally.percent_in_tenths(), 667);
    }

    #[test]
    fn between_two_bots_of_a_larger_table_the_higher_rank_wins() {
        assert_eq!(after_one_match(ranked(2), &[2, 3]).wins, 1);
    }

    #[test]
    fn a_mean_score_may_be_negative() {
        let mut tally = Tally::default();
        for score in [-1, -2, -2] {
            tally.add(SeatResult { score, ..ranked(1) }, &[1, 2]);
        }
        assert_eq!(tally.mean_score_in_tenths(), -17);
    }
}
