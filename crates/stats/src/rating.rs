//! Ratings from one Bradley-Terry fit over all results. `docs/ratings.md` gives the model.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::elo::SCALE;
use crate::rating_fit::{RatingFit, WeightedSample};
use crate::{Estimate, MapSample, Play, Repeats, rating_variance};

/// The mean rating of a scale that has no [`Origin`].
const MEAN_RATING: f64 = 1500.0;

/// The results that ratings are fitted to.
#[derive(Debug, Clone, Default)]
pub struct RatingSamples {
    /// How often each sample came about, so that their order cannot matter.
    counts: BTreeMap<MapSample, u64>,
    /// The samples of each map, if all tables play the same maps.
    by_shared_map: Option<BTreeMap<u64, Vec<MapSample>>>,
    /// The matches so far on maps that have not been played from every seat.
    unfinished: BTreeMap<TableOnMap, Vec<RatedMatch>>,
    repeats: Repeats,
    is_of_first_release: bool,
}

/// What the ratings need to know about one match.
#[derive(Debug, Clone)]
pub struct RatedMatch {
    /// The bot in each seat.
    pub bots: Vec<usize>,
    /// The rank of each seat.
    pub ranks: Vec<usize>,
    /// Without this, the match is never taken for a repeat.
    pub play: Option<Play>,
}

/// The one bot whose rating is fixed. Every other's distance from it is measured.
#[derive(Debug, Clone, Copy)]
pub struct Origin {
    pub bot: usize,
    pub rating: f64,
}

/// What the matches of one sample have in common.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct TableOnMap {
    map: u64,
    /// The bots, in ascending order.
    bots: Vec<usize>,
}

impl RatingSamples {
    /// For a schedule in which a bot plays each map at several tables. A map that suits the bot
    /// then helps it at all of them, which the intervals allow for.
    pub fn on_shared_maps() -> Self {
        Self { by_shared_map: Some(BTreeMap::new()), ..Self::default() }
    }

    /// For a tournament or a final that the first release has begun, whose standings must stay as
    /// they were. Repeats count in full, and few samples do not widen an interval.
    pub fn of_first_release() -> Self {
        Self { is_of_first_release: true, ..Self::default() }
    }

    /// Takes a sample on a map of its own.
    pub fn add(&mut self, sample: MapSample) {
        *self.counts.entry(sample).or_default() += 1;
    }

    /// Takes a match, which counts once its table has played the map from every seat.
    pub fn add_match(&mut self, map: u64, played: RatedMatch) {
        let table = TableOnMap { map, bots: played.bots.iter().copied().sorted().collect() };
        let mut matches = self.unfinished.remove(&table).unwrap_or_default();
        matches.push(played);
        if matches.len() < table.bots.len() {
            self.unfinished.insert(table, matches);
            return;
        }
        let mut ranks_by_bot = Vec::new();
        for RatedMatch { bots, ranks, play } in matches {
            if let Some(play) = play
                && !self.is_of_first_release
            {
                self.repeats.add(&bots, play);
            }
            ranks_by_bot.push(bots.iter().zip(ranks).sorted().map(|(_, rank)| rank).collect());
        }
        let sample = MapSample::new(table.bots, &ranks_by_bot);
        if let Some(by_map) = &mut self.by_shared_map {
            by_map.entry(map).or_default().push(sample.clone());
        }
        self.add(sample);
    }

    /// Takes a match whose map is played only once, as at a host.
    pub fn add_single_match(&mut self, RatedMatch { bots, ranks, play }: RatedMatch) {
        if let Some(play) = play {
            self.repeats.add(&bots, play);
        }
        let (bots, ranks) = bots.into_iter().zip(ranks).sorted().unzip();
        self.add(MapSample::new(bots, &[ranks]));
    }

    /// The number of rated matches that only repeat another.
    pub fn repeats(&self) -> u64 {
        self.repeats.total()
    }

    /// Whether a bot has played a map from every seat.
    pub fn has_rated(&self, bot: usize) -> bool {
        self.counts.keys().any(|sample| sample.bots.contains(&bot))
    }

    /// Rates each bot that has played, on a scale whose mean is 1500.
    pub fn ratings(&self) -> BTreeMap<usize, Estimate> {
        self.rate(None)
    }

    /// Rates the origin, and each bot that has played.
    pub fn ratings_from(&self, origin: Origin) -> BTreeMap<usize, Estimate> {
        self.rate(Some(origin))
    }

    fn rate(&self, origin: Option<Origin>) -> BTreeMap<usize, Estimate> {
        let new_shares = self.shares_of_new_matches();
        let mut samples = Vec::new();
        for (sample, &count) in &self.counts {
            samples.push(weighted(sample, count, &new_shares));
        }
        let mut shared_maps = Vec::new();
        for on_map in self.by_shared_map.iter().flat_map(BTreeMap::values) {
            let in_order = on_map.iter().sorted();
            shared_maps.push(in_order.map(|sample| weighted(sample, 1, &new_shares)).collect());
        }

        let origin_bot = origin.map(|origin| origin.bot);
        let fit = RatingFit::to(samples, origin_bot);
        let zero = origin.map_or(MEAN_RATING, |origin| origin.rating);
        let allows_for_few_samples = !self.is_of_first_release;
        let variances = rating_variance::variances(&fit, &shared_maps, allows_for_few_samples);
        let mut ratings = BTreeMap::new();
        for ((bot, lead), variance) in fit.leads().zip(variances) {
            ratings.insert(bot, Estimate::new(zero + SCALE * lead, SCALE * variance.sqrt()));
        }
        ratings
    }

    /// For each table that has repeats, the share of its matches that are none.
    fn shares_of_new_matches(&self) -> BTreeMap<Vec<usize>, f64> {
        let repeats = self.repeats.by_table();
        let mut matches: BTreeMap<&Vec<usize>, u64> = BTreeMap::new();
        for (sample, count) in &self.counts {
            if repeats.contains_key(&sample.bots) {
                *matches.entry(&sample.bots).or_default() += count * u64::from(sample.matches);
            }
        }
        let share = |table: &Vec<usize>| 1.0 - repeats[table] as f64 / matches[table] as f64;
        repeats.keys().map(|table| (table.clone(), share(table))).collect()
    }
}

/// A table's repeats lessen the weight of all its samples alike. Dropping them instead would
/// make a bot's usual play count as little as its rarest.
fn weighted<'a>(
    sample: &'a MapSample,
    count: u64,
    new_shares: &BTreeMap<Vec<usize>, f64>,
) -> WeightedSample<'a> {
    let share = new_shares.get(&sample.bots).copied().unwrap_or(1.0);
    WeightedSample { sample, weight: count as f64 * share }
}
