//! The generalised sequential probability ratio test over pairs of matches, after Michel Van den
//! Bergh's "The MLE for a multinomial distribution" and "Comments on normalized Elo".

use serde::Serialize;

use crate::Estimate;
use crate::elo::{SCALE, Z_95, expected_score};

/// The chance of each wrong verdict, where the truth lies on a bound.
pub const ERROR_RATE: f64 = 0.05;
/// A run of even pairs from the start would need thousands more to end the test by itself.
pub const ALIKE_AFTER: u64 = 200;
/// Stands for the count of an outcome that has not been seen.
const UNSEEN: f64 = 1e-3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Model {
    /// The lead over its standard deviation, so a test takes as long in any game.
    Normalised,
    Logistic,
}

#[derive(Debug, Clone, Copy)]
pub struct Bounds {
    pub elo0: f64,
    pub elo1: f64,
    pub model: Model,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Better,
    NotBetter,
    Undecided,
}

/// How many pairs ended with each outcome, from the worst to the best.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Pairs(Vec<u64>);

impl Pairs {
    /// An outcome is the newer bot's half-points over both seats, from 0 to 4.
    pub fn head_to_head() -> Self {
        Self(vec![0; 5])
    }

    /// An outcome is 4, plus the newer bot's half-points against a third, minus the older one's.
    pub fn against_others() -> Self {
        Self(vec![0; 9])
    }

    pub fn add(&mut self, outcome: u32) {
        self.0[outcome as usize] += 1;
    }

    pub fn counts(&self) -> &[u64] {
        &self.0
    }

    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }

    pub fn are_all_even(&self) -> bool {
        self.0[self.0.len() / 2] == self.total()
    }

    /// How far a score moves when the outcome goes from the worst to the best.
    fn range(&self) -> f64 {
        (self.0.len() - 1) as f64 / 4.0
    }

    /// Each outcome on a scale from 0 to 1.
    fn values(&self) -> Vec<f64> {
        (0..self.0.len()).map(|index| index as f64 / (self.0.len() - 1) as f64).collect()
    }

    /// In logistic Elo. Half a pair is added at each extreme, so that it is finite.
    pub fn lead(&self) -> Estimate {
        let mut counts = Vec::from_iter(self.0.iter().map(|&count| count as f64));
        counts[0] += 0.5;
        counts[self.0.len() - 1] += 0.5;
        let total = self.total() as f64 + 1.0;
        let (mean, deviation) = moments(&self.values(), &shares(counts));
        let within = |score: f64, points: f64| score.clamp(points / total, 1.0 - points / total);
        let score = within(0.5 + self.range() * (mean - 0.5), 0.5);
        let margin = Z_95 * self.range() * deviation / total.sqrt();
        let elo = |score: f64| SCALE * (score / (1.0 - score)).ln();
        let [low, high] = [score - margin, score + margin].map(|end| elo(within(end, 0.025)));
        Estimate::between(low, elo(score), high)
    }

    /// The log-likelihood ratio of the upper bound to the lower.
    pub fn llr(&self, bounds: Bounds) -> f64 {
        let seen = shares(self.0.iter().map(|&count| (count as f64).max(UNSEEN)).collect());
        let values = self.values();
        let likeliest = |elo: f64| match bounds.model {
            Model::Logistic => {
                let mean = 0.5 + (expected_score(elo) - 0.5) / self.range();
                tilt(&seen, &Vec::from_iter(values.iter().map(|value| value - mean)))
            }
            Model::Normalised => {
                with_t_value(&seen, &values, elo / (2.0 * SCALE) * (2.0 / self.range()).sqrt())
            }
        };
        let (lower, upper) = (likeliest(bounds.elo0), likeliest(bounds.elo1));
        let terms = (0..seen.len()).map(|at| seen[at] * (upper[at] / lower[at]).ln());
        self.total() as f64 * terms.sum::<f64>()
    }

    pub fn verdict(&self, bounds: Bounds) -> Verdict {
        if self.total() >= ALIKE_AFTER && self.are_all_even() && bounds.elo0 >= 0.0 {
            return Verdict::NotBetter;
        }
        match self.llr(bounds) {
            llr if llr >= threshold() => Verdict::Better,
            llr if llr <= -threshold() => Verdict::NotBetter,
            _ => Verdict::Undecided,
        }
    }
}

/// Wald's: the test ends when the log-likelihood ratio is this far from zero.
pub fn threshold() -> f64 {
    ((1.0 - ERROR_RATE) / ERROR_RATE).ln()
}

fn shares(counts: Vec<f64>) -> Vec<f64> {
    let total: f64 = counts.iter().sum();
    counts.into_iter().map(|count| count / total).collect()
}

/// The mean and the standard deviation.
fn moments(values: &[f64], shares: &[f64]) -> (f64, f64) {
    let expect = |of: &dyn Fn(f64) -> f64| values.iter().zip(shares).map(|(&v, p)| p * of(v)).sum();
    let mean: f64 = expect(&|value| value);
    (mean, f64::sqrt(expect(&|value| (value - mean).powi(2))))
}

/// Of the distributions under which `terms` has a mean of zero, the one that makes `seen` likeliest.
fn tilt(seen: &[f64], terms: &[f64]) -> Vec<f64> {
    let tilted = |by: f64| seen.iter().zip(terms).map(move |(p, term)| p / (1.0 + by * term));
    let most = |sign: f64| terms.iter().map(|term| sign * term).fold(0.0, f64::max);
    let (mut low, mut high) = (-1.0 / most(1.0), 1.0 / most(-1.0));
    for _ in 0..56 {
        let middle = (low + high) / 2.0;
        let mean: f64 = tilted(middle).zip(terms).map(|(p, term)| p * term).sum();
        *(if mean > 0.0 { &mut low } else { &mut high }) = middle;
    }
    shares(tilted((low + high) / 2.0).collect())
}

/// Likewise, of those whose mean lies `t` standard deviations above a half.
fn with_t_value(seen: &[f64], values: &[f64], t: f64) -> Vec<f64> {
    // Those of a coin that has this t-value, from where every step has a solution.
    let heads = 0.5 + t / (2.0 * t.hypot(1.0));
    let (mut mean, mut deviation) = (heads, (heads * (1.0 - heads)).sqrt());
    let mut likeliest = Vec::new();
    for _ in 0..200 {
        let term =
            |value: &f64| value - 0.5 - t * (deviation + (value - mean).powi(2) / deviation) / 2.0;
        likeliest = tilt(seen, &Vec::from_iter(values.iter().map(term)));
        let (next_mean, next_deviation) = moments(values, &likeliest);
        let change = (next_mean - mean).abs() + (next_deviation - deviation).abs();
        (mean, deviation) = (next_mean, next_deviation);
        if change < 1e-7 {
            break;
        }
    }
    likeliest
}

#[cfg(test)]
mod tests {
    use super::*;

    const USUAL: Bounds = Bounds { elo0: 0.0, elo1: 10.0, model: Model::Normalised };

    #[test]
    fn the_ratio_agrees_with_the_cases_that_fastchess_publishes() {
        let cases = [
            ([365, 16618, 36229, 16974, 390], 0.0, 2.0, Model::Normalised, 2.25),
            ([127, 4883, 10712, 5150, 104], -1.75, 0.25, Model::Normalised, 3.01),
            ([223, 9863, 21279, 10037, 246], 0.5, 2.5, Model::Logistic, -3.07),
        ];
        for (counts, elo0, elo1, model, expected) in cases {
            let llr = Pairs(counts.to_vec()).llr(Bounds { elo0, elo1, model });
            assert!((llr / expected - 1.0).abs() < 0.01, "{llr} is not {expected}");
        }
    }

    fn repeat(mut pairs: Pairs, outcome: u32, bounds: Bounds) -> (Verdict, u64) {
        while pairs.verdict(bounds) == Verdict::Undecided {
            pairs.add(outcome);
        }
        let lead = pairs.lead();
        assert!(lead.low.is_finite() && lead.low < lead.value && lead.high.is_finite());
        (pairs.verdict(bounds), pairs.total())
    }

    #[test]
    fn one_outcome_over_and_over_ends_the_test() {
        let ends = [0, 1, 2, 3, 4].map(|it| repeat(Pairs::head_to_head(), it, USUAL));
        let (yes, no) = (Verdict::Better, Verdict::NotBetter);
        assert_eq!(ends.map(|it| it.0), [no, no, no, yes, yes]);
        assert!(ends.iter().all(|it| it.1 <= ALIKE_AFTER) && ends[4].1 < 80, "{ends:?}");
        assert_eq!([0, 4, 8].map(|it| repeat(Pairs::against_others(), it, USUAL).0), [no, no, yes]);
    }

    #[test]
    fn even_pairs_pass_a_test_that_only_asks_for_no_loss() {
        let bounds = Bounds { elo0: -30.0, elo1: 0.0, ..USUAL };
        assert_eq!(repeat(Pairs::head_to_head(), 2, bounds).0, Verdict::Better);
    }

    #[test]
    fn the_likeliest_distribution_has_its_t_value_whatever_was_seen() {
        let mut rng = botyard_core::Rng::new(botyard_core::Seed(1), "counts");
        let values = Pairs::head_to_head().values();
        for _ in 0..2000 {
            let counts = [(); 5].map(|()| if rng.one_in(2) { 0 } else { rng.below(3000) });
            let seen = shares(counts.iter().map(|&it| (it as f64).max(UNSEEN)).collect());
            let t = f64::from(rng.between(-250, 250)) / if rng.one_in(2) { 100.0 } else { 2000.0 };
            let (mean, deviation) = moments(&values, &with_t_value(&seen, &values, t));
            assert!(((mean - 0.5) / deviation - t).abs() < 1e-3, "{counts:?}, {t}");
        }
    }
}
