//! The unit of results that ratings are fitted to.

use itertools::Itertools;

use crate::half_points;

/// One map at one table, played from every seat. Its matches are not independent.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct MapSample {
    pub(crate) bots: Vec<usize>,
    pub(crate) matches: u32,
    /// For each two of the bots, the first one's half-points against the second.
    half_points: Vec<u32>,
}

impl MapSample {
    /// `matches` has a list of ranks for each match, in the order of `bots`.
    pub fn new(bots: Vec<usize>, matches: &[Vec<usize>]) -> Self {
        let total = |(first, second): (usize, usize)| {
            matches.iter().map(|ranks| half_points(ranks[first], ranks[second])).sum()
        };
        let half_points = (0..bots.len()).tuple_combinations().map(total).collect();
        Self { bots, matches: matches.len() as u32, half_points }
    }

    /// Each two indices into `bots`, with the first bot's points against the second.
    pub(crate) fn duels(&self) -> impl Iterator<Item = ((usize, usize), f64)> {
        let points = self.half_points.iter().map(|&halves| f64::from(halves) / 2.0);
        (0..self.bots.len()).tuple_combinations().zip(points)
    }
}
