//! The arithmetic of the Bradley-Terry fit and of its intervals.

use std::collections::{BTreeMap, BTreeSet};

use nalgebra::{DMatrix, DVector};

use crate::elo::{SCALE, logistic};
use crate::{Estimate, MapSample};

/// The rating of a bot whose strength is zero.
const CENTRE: f64 = 1500.0;
/// The information in twenty even matches. A bot's own spread of results counts for half there.
const ENOUGH_INFORMATION: f64 = 5.0;
const MOST_STEPS: usize = 500;

/// The strengths of all bots, on their way to those that make the samples likeliest.
pub struct RatingFit<'a> {
    samples: Vec<CountedSample<'a>>,
    /// The bots that are fitted, followed by the anchors.
    bots: Vec<usize>,
    /// The number of bots that are fitted.
    fitted: usize,
    /// Each bot's strength, in log-odds against a bot at the centre.
    strengths: Vec<f64>,
}

/// A sample with how often it came about.
struct CountedSample<'a> {
    sample: &'a MapSample,
    count: f64,
    /// The sample's bots, as indices into the fit's bots.
    indices: Vec<usize>,
}

/// The derivatives of the log-likelihood by the fitted strengths.
struct Derivatives {
    slope: DVector<f64>,
    /// The negated curvature.
    information: DMatrix<f64>,
}

impl<'a> RatingFit<'a> {
    pub fn new(counts: &'a BTreeMap<MapSample, u64>, anchors: &[(usize, f64)]) -> Self {
        let mut fitted_bots = BTreeSet::new();
        fitted_bots.extend(counts.keys().flat_map(|sample| &sample.bots).copied());
        fitted_bots.retain(|bot| anchors.iter().all(|(anchor, _)| anchor != bot));
        let fitted = fitted_bots.len();
        let mut bots = Vec::from_iter(fitted_bots);
        let mut strengths = vec![0.0; fitted];
        for &(anchor, rating) in anchors {
            bots.push(anchor);
            strengths.push((rating - CENTRE) / SCALE);
        }

        let index_of = BTreeMap::from_iter(bots.iter().copied().zip(0..));
        let mut samples = Vec::new();
        for (sample, &count) in counts {
            let indices = sample.bots.iter().map(|bot| index_of[bot]).collect();
            samples.push(CountedSample { sample, count: count as f64, indices });
        }
        Self { samples, bots, fitted, strengths }
    }

    /// Uses Newton's method. Short steps keep it from overshooting where the likelihood is flat.
    pub fn maximise_likelihood(&mut self) {
        for _ in 0..MOST_STEPS {
            let Derivatives { slope, information } = self.derivatives(|_, _| ());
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

    /// The rating of each fitted bot.
    pub fn ratings(&self) -> BTreeMap<usize, Estimate> {
        let strengths = DVector::from_column_slice(&self.strengths[..self.fitted]);
        let mean = if self.has_anchors() || self.fitted == 0 { 0.0 } else { strengths.mean() };
        let mut ratings = BTreeMap::new();
        for (index, variance) in self.variances().into_iter().enumerate() {
            let rating = CENTRE + SCALE * (strengths[index] - mean);
            ratings.insert(self.bots[index], Estimate::new(rating, SCALE * variance.sqrt()));
        }
        ratings
    }

    fn has_anchors(&self) -> bool {
        self.fitted < self.bots.len()
    }

    /// `visit` gets each sample with its bots' residuals: their points above what was expected.
    fn derivatives(&self, mut visit: impl FnMut(&CountedSample, &[f64])) -> Derivatives {
        // One virtual draw against the centre keeps an unbeaten bot finite.
        let against_centre = DVector::from_column_slice(&self.strengths).map(logistic);
        let mut slope = against_centre.map(|expected| 0.5 - expected);
        let prior_information = against_centre.map(|expected| expected * (1.0 - expected));
        let mut information = DMatrix::from_diagonal(&prior_information);
        let mut residuals = Vec::new();
        for counted in &self.samples {
            let CountedSample { sample, count, indices } = counted;
            // Among equals, this gives a table's duels the variance of as many separate ones.
            let weight = 3.0 / (indices.len() + 1) as f64;
            let matches = f64::from(sample.matches);
            residuals.clear();
            residuals.resize(indices.len(), 0.0);
            for ((first, second), points) in sample.duels() {
                let own = indices[first];
                let other = indices[second];
                let expected = logistic(self.strengths[own] - self.strengths[other]);
                let residual = weight * (points - matches * expected);
                residuals[first] += residual;
                residuals[second] -= residual;
                let gained = count * weight * matches * expected * (1.0 - expected);
                information[(own, own)] += gained;
                information[(other, other)] += gained;
                information[(own, other)] -= gained;
                information[(other, own)] -= gained;
            }
            for (&index, residual) in indices.iter().zip(&residuals) {
                slope[index] += count * residual;
            }
            visit(counted, &residuals);
        }
        Derivatives {
            slope: slope.resize_vertically(self.fitted, 0.0),
            information: information.resize(self.fitted, self.fitted, 0.0),
        }
    }

    /// The variance of each fitted strength. Draws, seats and maps make results vary more or less
    /// than the model says, so the sandwich estimate (Liang and Zeger, 1986) takes over as the
    /// results add up.
    fn variances(&self) -> Vec<f64> {
        let mut scatter = DMatrix::zeros(self.bots.len(), self.bots.len());
        let Derivatives { information, .. } = self.derivatives(|counted, residuals| {
            for (&row, first) in counted.indices.iter().zip(residuals) {
                for (&column, second) in counted.indices.iter().zip(residuals) {
                    scatter[(row, column)] += counted.count * first * second;
                }
            }
        });
        let scatter = scatter.resize(self.fitted, self.fitted, 0.0);
        let factors = information.clone().cholesky().expect("the prior makes it definite");
        let mut influence = factors.inverse();
        if !self.has_anchors() {
            // Only the distance from the mean is known.
            let mean = influence.row_mean();
            for mut row in influence.row_iter_mut() {
                row -= &mean;
            }
        }
        let sandwich = |middle: &DMatrix<f64>| {
            let product = &influence * middle;
            product.component_mul(&influence).column_sum()
        };
        let modelled = sandwich(&information);
        let observed = sandwich(&scatter);
        let blend = |index: usize| {
            // What a bot's results say of its place among all, and not just beside its neighbour.
            let known = 1.0 / modelled[index];
            let trust = known / (known + ENOUGH_INFORMATION);
            trust * observed[index] + (1.0 - trust) * modelled[index]
        };
        (0..self.fitted).map(blend).collect()
    }
}
