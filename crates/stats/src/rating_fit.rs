//! The arithmetic of the Bradley-Terry fit.

use std::collections::{BTreeMap, BTreeSet};

use nalgebra::{DMatrix, DVector};

use crate::MapSample;
use crate::elo::logistic;

const MOST_STEPS: usize = 500;

/// A sample with the number of samples that it counts as.
#[derive(Clone, Copy)]
pub struct WeightedSample<'a> {
    pub sample: &'a MapSample,
    pub weight: f64,
}

/// The strengths that make the samples likeliest.
pub struct RatingFit<'a> {
    samples: Vec<IndexedSample<'a>>,
    /// Each bot's index among the strengths.
    index_of: BTreeMap<usize, usize>,
    /// The index of the bot that leads are measured from. Without one, that is the mean.
    origin: Option<usize>,
    /// Each bot's strength, in log-odds against the opponent of the virtual draws.
    strengths: DVector<f64>,
}

/// A sample with the indices of its bots among the strengths.
pub struct IndexedSample<'a> {
    sample: &'a MapSample,
    pub weight: f64,
    pub indices: Vec<usize>,
}

/// What a sample says of two of its bots, given by their positions in the sample.
struct Duel {
    first: usize,
    second: usize,
    /// The first bot's points above what was expected.
    residual: f64,
    information: f64,
}

/// The derivatives of the log-likelihood by the strengths.
pub struct Derivatives {
    slope: DVector<f64>,
    /// The negated curvature.
    pub information: DMatrix<f64>,
}

impl<'a> RatingFit<'a> {
    /// Fits the strengths of the samples' bots, and of the origin even if it has not played.
    pub fn to(samples: Vec<WeightedSample<'a>>, origin: Option<usize>) -> Self {
        let mut bots = BTreeSet::from_iter(origin);
        bots.extend(samples.iter().flat_map(|weighted| &weighted.sample.bots).copied());
        let index_of = BTreeMap::from_iter(bots.into_iter().zip(0..));
        let mut fit = Self {
            samples: Vec::new(),
            origin: origin.map(|bot| index_of[&bot]),
            strengths: DVector::zeros(index_of.len()),
            index_of,
        };
        fit.samples = samples.into_iter().map(|weighted| fit.indexed(weighted)).collect();
        fit.maximise_likelihood();
        fit
    }

    pub fn indexed<'b>(&self, weighted: WeightedSample<'b>) -> IndexedSample<'b> {
        let WeightedSample { sample, weight } = weighted;
        let indices = sample.bots.iter().map(|bot| self.index_of[bot]).collect();
        IndexedSample { sample, weight, indices }
    }

    pub fn samples(&self) -> &[IndexedSample<'a>] {
        &self.samples
    }

    pub fn bots(&self) -> usize {
        self.strengths.len()
    }

    /// Each bot, in the order of the indices, with its lead over the origin in log-odds.
    pub fn leads(&self) -> impl Iterator<Item = (usize, f64)> {
        let zero = self.origin.map_or_else(|| self.strengths.mean(), |index| self.strengths[index]);
        self.index_of.iter().map(move |(&bot, &index)| (bot, self.strengths[index] - zero))
    }

    /// How far each bot's lead (a row) moves for each point more that a bot (a column) takes.
    pub fn influence(&self, information: DMatrix<f64>) -> DMatrix<f64> {
        let mut influence = information.cholesky().expect("the prior makes it definite").inverse();
        let on_zero = match self.origin {
            Some(index) => influence.row(index).into_owned(),
            None => influence.row_mean(),
        };
        for mut row in influence.row_iter_mut() {
            row -= &on_zero;
        }
        influence
    }

    /// The points above what was expected, for each of a sample's bots.
    pub fn residuals(&self, indexed: &IndexedSample) -> Vec<f64> {
        let mut residuals = vec![0.0; indexed.indices.len()];
        for duel in self.duels(indexed) {
            residuals[duel.first] += duel.residual;
            residuals[duel.second] -= duel.residual;
        }
        residuals
    }

    pub fn derivatives(&self) -> Derivatives {
        // One virtual draw keeps an unbeaten bot finite.
        let in_virtual_draw = self.strengths.map(logistic);
        let mut slope = in_virtual_draw.map(|expected| 0.5 - expected);
        let prior_information = in_virtual_draw.map(|expected| expected * (1.0 - expected));
        let mut information = DMatrix::from_diagonal(&prior_information);
        for indexed in &self.samples {
            for duel in self.duels(indexed) {
                let own = indexed.indices[duel.first];
                let other = indexed.indices[duel.second];
                slope[own] += indexed.weight * duel.residual;
                slope[other] -= indexed.weight * duel.residual;
                let gained = indexed.weight * duel.information;
                information[(own, own)] += gained;
                information[(other, other)] += gained;
                information[(own, other)] -= gained;
                information[(other, own)] -= gained;
            }
        }
        Derivatives { slope, information }
    }

    fn duels(&self, indexed: &IndexedSample) -> impl Iterator<Item = Duel> {
        let IndexedSample { sample, indices, .. } = indexed;
        // Among equals, this gives a table's duels the variance of as many separate ones.
        let weight = 3.0 / (indices.len() + 1) as f64;
        let matches = f64::from(sample.matches);
        sample.duels().map(move |((first, second), points)| {
            let lead = self.strengths[indices[first]] - self.strengths[indices[second]];
            let expected = logistic(lead);
            let residual = weight * (points - matches * expected);
            let information = weight * matches * expected * (1.0 - expected);
            Duel { first, second, residual, information }
        })
    }

    /// Uses Newton's method. Short steps keep it from overshooting where the likelihood is flat.
    fn maximise_likelihood(&mut self) {
        for _ in 0..MOST_STEPS {
            let Derivatives { slope, information } = self.derivatives();
            let step = information.cholesky().expect("the prior makes it definite").solve(&slope);
            let length = step.amax();
            self.strengths += step / length.max(1.0);
            if length < 1e-7 {
                break;
            }
        }
    }
}
