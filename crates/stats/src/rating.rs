//! Ratings from one Bradley-Terry fit over all results. `docs/ratings.md` gives the model.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use nalgebra::{DMatrix, DVector};

use crate::elo::{SCALE, logistic};
use crate::{Estimate, MapSample};

const CENTRE: f64 = 1500.0;
/// What twenty even matches tell. A bot's own spread of results counts for half at that point.
const ENOUGH_INFORMATION: f64 = 5.0;

#[derive(Debug, Clone, Default)]
pub struct RatingSamples {
    /// How often each came about, so that their order cannot matter.
    samples: BTreeMap<MapSample, u64>,
    /// The ranks so far of tables that have not played their map from every seat.
    open: BTreeMap<(u64, Vec<usize>), Vec<Vec<usize>>>,
}

impl RatingSamples {
    pub fn add(&mut self, sample: MapSample) {
        *self.samples.entry(sample).or_default() += 1;
    }

    /// Takes each seat's bot and rank. It counts once the map has been played from every seat.
    pub fn add_match(&mut self, map: u64, seats: impl Iterator<Item = (usize, usize)>) {
        let (bots, ranks): (Vec<_>, Vec<_>) = seats.sorted().unzip();
        let mut matches = self.open.remove(&(map, bots.clone())).unwrap_or_default();
        matches.push(ranks);
        if matches.len() == bots.len() {
            self.add(MapSample::new(bots, &matches));
        } else {
            self.open.insert((map, bots), matches);
        }
    }

    /// For each bot that has played and is no anchor. Without anchors the mean is 1500.
    pub fn ratings(&self, anchors: &[(usize, f64)]) -> BTreeMap<usize, Estimate> {
        let mut fit = Fit::new(self, anchors);
        fit.climb();
        let (strengths, variances) = fit.spread();
        let mean = if anchors.is_empty() && fit.free > 0 { strengths.mean() } else { 0.0 };
        let estimate = |index: usize| {
            let rating = CENTRE + SCALE * (strengths[index] - mean);
            (fit.bots[index], Estimate::new(rating, SCALE * variances[index].sqrt()))
        };
        (0..fit.free).map(estimate).collect()
    }
}

struct Fit<'a> {
    /// Each with its count, and with its bots as places in `bots`.
    samples: Vec<(&'a MapSample, f64, Vec<usize>)>,
    /// The first `free` are fitted, and the anchors follow.
    bots: Vec<usize>,
    free: usize,
    /// In log-odds against a bot at the centre.
    strengths: Vec<f64>,
}

impl<'a> Fit<'a> {
    fn new(evidence: &'a RatingSamples, anchors: &[(usize, f64)]) -> Self {
        let mut bots = BTreeSet::new();
        bots.extend(evidence.samples.keys().flat_map(|sample| &sample.bots).copied());
        bots.retain(|bot| anchors.iter().all(|(anchor, _)| anchor != bot));
        let free = bots.len();
        let fixed = anchors.iter().map(|&(bot, rating)| (bot, (rating - CENTRE) / SCALE));
        let (bots, strengths): (Vec<_>, _) =
            bots.into_iter().map(|bot| (bot, 0.0)).chain(fixed).unzip();
        let place_of = BTreeMap::from_iter(bots.iter().copied().zip(0..));
        let samples = evidence.samples.iter().map(|(sample, &count)| {
            (sample, count as f64, sample.bots.iter().map(|bot| place_of[bot]).collect())
        });
        Self { samples: samples.collect(), bots, free, strengths }
    }

    /// Newton's method. Short steps keep it from overshooting where the likelihood is flat.
    fn climb(&mut self) {
        for _ in 0..500 {
            let (slope, information) = self.derivatives(|_, _, _| ());
            let step = information.cholesky().expect("the prior makes it definite").solve(&slope);
            let length = step.amax();
            for (strength, change) in self.strengths.iter_mut().zip(&step) {
                *strength += change / length.max(1.0);
            }
            if length < 1e-7 {
                break;
            }
        }
    }

    /// The log-likelihood's slope and negated curvature. `visit` gets each sample's count, its
    /// bots, and their points above what was expected.
    fn derivatives(
        &self,
        mut visit: impl FnMut(f64, &[usize], &[f64]),
    ) -> (DVector<f64>, DMatrix<f64>) {
        // One virtual draw against the centre keeps an unbeaten bot finite.
        let prior = DVector::from_iterator(self.bots.len(), self.strengths.iter().copied());
        let prior = prior.map(logistic);
        let mut slope = prior.map(|expected| 0.5 - expected);
        let mut information = DMatrix::from_diagonal(&prior.map(|it| it * (1.0 - it)));
        let mut surprises = Vec::new();
        for (sample, count, places) in &self.samples {
            // Among equals, this gives a table's duels the variance of as many separate ones.
            let weight = 3.0 / (places.len() + 1) as f64;
            let matches = f64::from(sample.matches);
            surprises.clear();
            surprises.resize(places.len(), 0.0);
            for ((first, second), points) in sample.duels() {
                let (a, b) = (places[first], places[second]);
                let expected = logistic(self.strengths[a] - self.strengths[b]);
                let surprise = weight * (points - matches * expected);
                surprises[first] += surprise;
                surprises[second] -= surprise;
                let gained = count * weight * matches * expected * (1.0 - expected);
                information[(a, a)] += gained;
                information[(b, b)] += gained;
                information[(a, b)] -= gained;
                information[(b, a)] -= gained;
            }
            places.iter().zip(&surprises).for_each(|(&at, surprise)| slope[at] += count * surprise);
            visit(*count, places, &surprises);
        }
        (slope.resize_vertically(self.free, 0.0), information.resize(self.free, self.free, 0.0))
    }

    /// The strengths and their variances. Draws, seats and maps make results vary more or less than
    /// the model says, so the sandwich estimate (Liang and Zeger, 1986) takes over as they add up.
    fn spread(&self) -> (DVector<f64>, Vec<f64>) {
        let mut scatter = DMatrix::zeros(self.bots.len(), self.bots.len());
        let (_, information) = self.derivatives(|count, places, surprises| {
            for (&a, first) in places.iter().zip(surprises) {
                for (&b, second) in places.iter().zip(surprises) {
                    scatter[(a, b)] += count * first * second;
                }
            }
        });
        let scatter = scatter.resize(self.free, self.free, 0.0);
        let mut influence = information.clone().cholesky().expect("it was before").inverse();
        if self.free == self.bots.len() {
            // Only the distance from the mean is known.
            let mean = influence.row_mean();
            influence.row_iter_mut().for_each(|mut row| row -= &mean);
        }
        let variances =
            |middle: &DMatrix<f64>| (&influence * middle).component_mul(&influence).column_sum();
        let (modelled, observed) = (variances(&information), variances(&scatter));
        let blend = |at: usize| {
            // What a bot's results say of its place among all, and not just beside its neighbour.
            let known = 1.0 / modelled[at];
            let trust = known / (known + ENOUGH_INFORMATION);
            trust * observed[at] + (1.0 - trust) * modelled[at]
        };
        let strengths = DVector::from_column_slice(&self.strengths[..self.free]);
        (strengths, (0..self.free).map(blend).collect())
    }
}
