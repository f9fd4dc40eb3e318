//! How far the ratings of a fit may be off, which gives their intervals.

use nalgebra::{DMatrix, DVector};

use crate::rating_fit::{RatingFit, WeightedSample};

/// The information in twenty even matches. A bot's own spread of results counts for half there.
const ENOUGH_INFORMATION: f64 = 5.0;
/// With this many maps beyond the first, a bot's own spread from map to map counts for half, and
/// the spread that all bots show counts for the rest.
const ENOUGH_MAPS: f64 = 10.0;

/// The variance of each bot's lead, in the order of the fit's indices. `shared_maps` has the
/// samples of each map once more, if several tables play it.
pub fn variances(
    fit: &RatingFit,
    shared_maps: &[Vec<WeightedSample>],
    allows_for_few_samples: bool,
) -> Vec<f64> {
    let information = fit.derivatives().information;
    let influence = fit.influence(information.clone());
    let sandwich = |middle: &DMatrix<f64>| {
        let product = &influence * middle;
        product.component_mul(&influence).column_sum()
    };
    let observed = sandwich(&scatter(fit));
    let mut widened = observed.clone();
    if allows_for_few_samples {
        widened.component_mul_assign(&samples_of_each_bot(fit).map(widening));
    }
    let mut variances = sandwich(&information).zip_map(&widened, blend);
    if shared_maps.len() > 1 && shared_maps.iter().any(|samples| samples.len() > 1) {
        let between_maps = variance_between_maps(fit, &influence, shared_maps);
        let excess = between_maps - observed * small_sample_factor(fit, shared_maps);
        variances += steadied(&excess, &variances, shared_maps.len());
    }
    variances.iter().copied().collect()
}

/// Draws, seats and maps make results vary more or less than the model says, so the sandwich
/// estimate (Liang and Zeger, 1986) takes over as the results add up.
fn blend(modelled: f64, observed: f64) -> f64 {
    let trust = 1.0 / (1.0 + ENOUGH_INFORMATION * modelled);
    trust * observed + (1.0 - trust) * modelled
}

/// The factor by which a variance must grow if it is measured from this many values. It stands
/// for the mean that they have been fitted to, and for Student's t in place of the normal curve.
fn widening(values: f64) -> f64 {
    1.0 + 4.0 / values.max(1.0)
}

fn samples_of_each_bot(fit: &RatingFit) -> DVector<f64> {
    let mut counts = DVector::zeros(fit.bots());
    for indexed in fit.samples() {
        for &index in &indexed.indices {
            counts[index] += indexed.weight;
        }
    }
    counts
}

/// The sums of the products of each two bots' residuals, sample by sample.
fn scatter(fit: &RatingFit) -> DMatrix<f64> {
    let mut scatter = DMatrix::zeros(fit.bots(), fit.bots());
    for indexed in fit.samples() {
        let residuals = fit.residuals(indexed);
        for (&row, first) in indexed.indices.iter().zip(&residuals) {
            for (&column, second) in indexed.indices.iter().zip(&residuals) {
                scatter[(row, column)] += indexed.weight * first * second;
            }
        }
    }
    scatter
}

/// The sandwich estimate that takes a whole map, with all its tables, as one draw.
fn variance_between_maps(
    fit: &RatingFit,
    influence: &DMatrix<f64>,
    maps: &[Vec<WeightedSample>],
) -> DVector<f64> {
    let mut sums = DVector::zeros(fit.bots());
    let mut squares = DVector::zeros(fit.bots());
    for samples in maps {
        let mut residuals = DVector::zeros(fit.bots());
        for indexed in samples.iter().map(|&weighted| fit.indexed(weighted)) {
            for (&index, residual) in indexed.indices.iter().zip(fit.residuals(&indexed)) {
                residuals[index] += indexed.weight.sqrt() * residual;
            }
        }
        let shifts = influence * residuals;
        squares += shifts.component_mul(&shifts);
        sums += shifts;
    }
    let count = maps.len() as f64;
    (squares - sums.component_mul(&sums) / count) * count / (count - 1.0)
}

/// A fit follows its samples a little, so their residuals are too small by this factor.
fn small_sample_factor(fit: &RatingFit, maps: &[Vec<WeightedSample>]) -> f64 {
    let samples = maps.iter().flatten();
    let measured: usize = samples.map(|weighted| weighted.sample.bots.len() - 1).sum();
    let fitted = fit.bots() - 1;
    measured as f64 / measured.saturating_sub(fitted).max(1) as f64
}

/// The variance that the choice of maps adds. A few maps say little about one bot, so its own
/// figure leans on the mean of all, in which the bots with narrow intervals count most.
fn steadied(excess: &DVector<f64>, variances: &DVector<f64>, maps: usize) -> DVector<f64> {
    let weights = variances.map(|variance| if variance > 0.0 { variance.powi(-2) } else { 0.0 });
    let weights = &weights / weights.sum();
    let common = excess.dot(&weights);
    let freedom = (maps - 1) as f64;
    let trust = freedom / (freedom + ENOUGH_MAPS);
    // The number of values behind the mix, after Satterthwaite.
    let values = freedom / (trust.powi(2) + (1.0 - trust.powi(2)) * weights.norm_squared());
    let steady = |own: f64, variance: f64| {
        let is_origin = variance <= 0.0;
        let mixed = trust * own + (1.0 - trust) * common;
        if is_origin { 0.0 } else { widening(values) * mixed.max(0.0) }
    };
    excess.zip_map(variances, steady)
}
