//! Ratings from one Bradley-Terry fit over all results. `docs/ratings.md` gives the model.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::rating_fit::RatingFit;
use crate::{Estimate, MapSample};

/// The results that ratings are fitted to.
#[derive(Debug, Clone, Default)]
pub struct RatingSamples {
    /// How often each sample came about, so that their order cannot matter.
    counts: BTreeMap<MapSample, u64>,
    /// The ranks in each match so far, for maps that have not been played from every seat.
    unfinished: BTreeMap<TableOnMap, Vec<Vec<usize>>>,
}

/// What the matches of one sample have in common.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct TableOnMap {
    map: u64,
    /// The bots, in ascending order.
    bots: Vec<usize>,
}

impl RatingSamples {
    pub fn add(&mut self, sample: MapSample) {
        *self.counts.entry(sample).or_default() += 1;
    }

    /// Takes each seat's bot and rank. A match counts once its map has been played from every seat.
    pub fn add_match(&mut self, map: u64, seats: impl Iterator<Item = (usize, usize)>) {
        let (bots, ranks) = seats.sorted().unzip();
        let table = TableOnMap { map, bots };
        let mut matches = self.unfinished.remove(&table).unwrap_or_default();
        matches.push(ranks);
        if matches.len() == table.bots.len() {
            self.add(MapSample::new(table.bots, &matches));
        } else {
            self.unfinished.insert(table, matches);
        }
    }

    /// Rates each bot that has played and is no anchor. An anchor is a bot with a fixed rating.
    /// Without anchors, the mean rating is 1500.
    pub fn ratings(&self, anchors: &[(usize, f64)]) -> BTreeMap<usize, Estimate> {
        let mut fit = RatingFit::new(&self.counts, anchors);
        fit.maximise_likelihood();
        fit.ratings()
    }
}
