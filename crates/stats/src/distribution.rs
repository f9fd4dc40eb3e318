//! Distributions over a few outcomes, and the likeliest ones under a constraint. A distribution
//! is a list of shares that add up to one.

/// The mean and the standard deviation of a distribution.
#[derive(Clone, Copy)]
pub struct Moments {
    pub mean: f64,
    pub deviation: f64,
}

impl Moments {
    pub fn of(values: &[f64], shares: &[f64]) -> Self {
        let outcomes = values.iter().zip(shares);
        let mean: f64 = outcomes.clone().map(|(value, share)| share * value).sum();
        let variance: f64 = outcomes.map(|(value, share)| share * (value - mean).powi(2)).sum();
        Self { mean, deviation: variance.sqrt() }
    }
}

/// Scales counts so that they add up to one.
pub fn to_shares(counts: Vec<f64>) -> Vec<f64> {
    let total: f64 = counts.iter().sum();
    counts.into_iter().map(|count| count / total).collect()
}

/// The distribution that makes `seen` likeliest, of those under which `terms` has a mean of zero.
pub fn likeliest_with_zero_mean(seen: &[f64], terms: &[f64]) -> Vec<f64> {
    let tilted =
        |tilt: f64| seen.iter().zip(terms).map(move |(share, term)| share / (1.0 + tilt * term));
    let largest = |sign: f64| terms.iter().map(|term| sign * term).fold(0.0, f64::max);
    // Bisects for the tilt, within the range in which every share stays positive.
    let mut low = -1.0 / largest(1.0);
    let mut high = 1.0 / largest(-1.0);
    for _ in 0..56 {
        let middle = (low + high) / 2.0;
        let mean: f64 = tilted(middle).zip(terms).map(|(share, term)| share * term).sum();
        if mean > 0.0 {
            low = middle;
        } else {
            high = middle;
        }
    }
    to_shares(tilted((low + high) / 2.0).collect())
}

/// The distribution that makes `seen` likeliest, of those whose mean lies `t_value` standard
/// deviations above a half.
pub fn likeliest_with_t_value(seen: &[f64], values: &[f64], t_value: f64) -> Vec<f64> {
    // It starts from the moments of a coin with this t-value, from where every step has a solution.
    let heads = 0.5 + t_value / (2.0 * t_value.hypot(1.0));
    let mut moments = Moments { mean: heads, deviation: f64::sqrt(heads * (1.0 - heads)) };
    let mut likeliest = Vec::new();
    for _ in 0..200 {
        let Moments { mean, deviation } = moments;
        let term = |value: &f64| {
            value - 0.5 - t_value * (deviation + (value - mean).powi(2) / deviation) / 2.0
        };
        likeliest = likeliest_with_zero_mean(seen, &Vec::from_iter(values.iter().map(term)));
        moments = Moments::of(values, &likeliest);
        let change = (moments.mean - mean).abs() + (moments.deviation - deviation).abs();
        if change < 1e-7 {
            break;
        }
    }
    likeliest
}

#[cfg(test)]
mod tests {
    use botyard_core::{Rng, Seed};

    use super::*;

    #[test]
    fn the_likeliest_distribution_has_its_t_value_whatever_was_seen() {
        let mut rng = Rng::new(Seed(1), "counts");
        let values = [0.0, 0.25, 0.5, 0.75, 1.0];
        for _ in 0..2000 {
            let counts = values.map(|_| if rng.one_in(2) { 0 } else { rng.below(3000) });
            let seen =
                to_shares(counts.iter().map(|&count| f64::max(count as f64, 1e-3)).collect());
            let numerator = f64::from(rng.between(-250, 250));
            let t_value = numerator / if rng.one_in(2) { 100.0 } else { 2000.0 };
            let moments = Moments::of(&values, &likeliest_with_t_value(&seen, &values, t_value));
            let found = (moments.mean - 0.5) / moments.deviation;
            assert!((found - t_value).abs() < 1e-3, "{counts:?}, {t_value}");
        }
    }
}
