//! Results, in the units that are counted.

use std::cmp::Ordering;

use itertools::Itertools;
use serde::Serialize;

/// Two for ranking above an opponent, and one for a tie.
pub fn half_points(own_rank: usize, other_rank: usize) -> u32 {
    match own_rank.cmp(&other_rank) {
        Ordering::Less => 2,
        Ordering::Equal => 1,
        Ordering::Greater => 0,
    }
}

/// One map at one table, played from every seat. Its matches are not independent, but samples are.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct MapSample {
    pub(crate) bots: Vec<usize>,
    pub(crate) matches: u32,
    /// The first one's, for each two of the bots.
    half_points: Vec<u32>,
}

impl MapSample {
    /// `ranks` has a list for each match, in the order of `bots`.
    pub fn new(bots: Vec<usize>, ranks: &[Vec<usize>]) -> Self {
        let total = |(a, b): (usize, usize)| ranks.iter().map(|it| half_points(it[a], it[b])).sum();
        let half_points = (0..bots.len()).tuple_combinations().map(total).collect();
        Self { bots, matches: ranks.len() as u32, half_points }
    }

    /// Each two places in `bots`, with the first one's points against the second.
    pub(crate) fn duels(&self) -> impl Iterator<Item = ((usize, usize), f64)> {
        let points = self.half_points.iter().map(|&halves| f64::from(halves) / 2.0);
        (0..self.bots.len()).tuple_combinations().zip(points)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    /// First place alone.
    pub wins: u64,
    /// First place shared.
    pub draws: u64,
    pub losses: u64,
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |sum, it| Self {
            wins: sum.wins + it.wins,
            draws: sum.draws + it.draws,
            losses: sum.losses + it.losses,
        })
    }
}

impl Tally {
    /// `ranks` are all of one match's.
    pub fn add(&mut self, own_rank: usize, ranks: &[usize]) {
        match (own_rank, ranks.iter().filter(|&&rank| rank == 1).count()) {
            (1, 1) => self.wins += 1,
            (1, _) => self.draws += 1,
            _ => self.losses += 1,
        }
    }

    pub fn add_duel(&mut self, own_rank: usize, other_rank: usize) {
        *[&mut self.losses, &mut self.draws, &mut self.wins]
            [half_points(own_rank, other_rank) as usize] += 1;
    }

    /// The share of the points, a draw counting half.
    pub fn share(&self) -> f64 {
        (self.wins as f64 + self.draws as f64 / 2.0) / self.matches().max(1) as f64
    }

    pub fn matches(&self) -> u64 {
        self.wins + self.draws + self.losses
    }
}
