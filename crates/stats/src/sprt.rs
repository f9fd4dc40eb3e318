//! The generalised sequential probability ratio test over pairs of matches, after Michel Van den
//! Bergh's "The MLE for a multinomial distribution" and "Comments on normalized Elo".

use serde::Serialize;

use crate::Estimate;
use crate::distribution::{Moments, likeliest_with_t_value, likeliest_with_zero_mean, to_shares};
use crate::elo::{SCALE, Z_95, expected_score};

/// The chance of each wrong verdict, where the truth lies on a bound.
pub const ERROR_RATE: f64 = 0.05;
/// Two bots are alike if their first this many pairs are all even. The test by itself would need
/// thousands more.
pub const ALIKE_AFTER: u64 = 200;
/// The count that stands in for an outcome that has not been seen.
const UNSEEN: f64 = 1e-3;

/// The kind of Elo in which the bounds are given.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Model {
    /// The lead over its standard deviation, so a test takes as long in any game.
    Normalised,
    /// Ordinary Elo.
    Logistic,
}

/// The two leads that the test decides between: `elo0` is not better, and `elo1` is better.
#[derive(Debug, Clone, Copy)]
pub struct Bounds {
    pub elo0: f64,
    pub elo1: f64,
    pub model: Model,
}

/// What the test says of the newer bot.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Better,
    NotBetter,
    Undecided,
}

/// How many pairs ended with each outcome, from the worst to the best.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Pairs {
    counts: Vec<u64>,
    /// What each pair counts for, which is less than 1 if matches repeat.
    #[serde(skip)]
    weight: f64,
}

impl Pairs {
    /// An outcome is the newer bot's half-points over both seats, from 0 to 4.
    pub fn head_to_head() -> Self {
        Self { counts: vec![0; 5], weight: 1.0 }
    }

    /// An outcome is 4, plus the newer bot's half-points against a third, minus the older one's.
    pub fn against_others() -> Self {
        Self { counts: vec![0; 9], weight: 1.0 }
    }

    pub fn add(&mut self, outcome: u32) {
        self.counts[outcome as usize] += 1;
    }

    /// Makes the pairs count only as much as the share of their matches that are no repeats.
    pub fn set_share_of_new_matches(&mut self, share: f64) {
        self.weight = share;
    }

    /// The number of independent pairs that these are worth.
    fn evidence(&self) -> f64 {
        self.weight * self.total() as f64
    }

    pub fn counts(&self) -> &[u64] {
        &self.counts
    }

    pub fn total(&self) -> u64 {
        self.counts.iter().sum()
    }

    pub fn are_all_even(&self) -> bool {
        self.counts[self.counts.len() / 2] == self.total()
    }

    /// How far a score moves when the outcome goes from the worst to the best.
    fn range(&self) -> f64 {
        (self.counts.len() - 1) as f64 / 4.0
    }

    /// Each outcome on a scale from 0 to 1.
    fn values(&self) -> Vec<f64> {
        (0..self.counts.len()).map(|index| index as f64 / (self.counts.len() - 1) as f64).collect()
    }

    /// The newer bot's lead in logistic Elo. Half a pair at each extreme keeps it finite.
    pub fn lead(&self) -> Estimate {
        let mut counts =
            Vec::from_iter(self.counts.iter().map(|&count| self.weight * count as f64));
        counts[0] += 0.5;
        counts[self.counts.len() - 1] += 0.5;
        let total = self.evidence() + 1.0;
        let Moments { mean, deviation } = Moments::of(&self.values(), &to_shares(counts));
        let within = |score: f64, points: f64| score.clamp(points / total, 1.0 - points / total);
        let score = within(0.5 + self.range() * (mean - 0.5), 0.5);
        let margin = Z_95 * self.range() * deviation / total.sqrt();
        let elo = |score: f64| SCALE * (score / (1.0 - score)).ln();
        let low = elo(within(score - margin, 0.025));
        let high = elo(within(score + margin, 0.025));
        Estimate::between(low, elo(score), high)
    }

    /// The log-likelihood ratio of the upper bound to the lower.
    pub fn llr(&self, bounds: Bounds) -> f64 {
        let seen = to_shares(self.counts.iter().map(|&count| (count as f64).max(UNSEEN)).collect());
        let values = self.values();
        let likeliest = |elo: f64| match bounds.model {
            Model::Logistic => {
                let mean = 0.5 + (expected_score(elo) - 0.5) / self.range();
                let terms = Vec::from_iter(values.iter().map(|value| value - mean));
                likeliest_with_zero_mean(&seen, &terms)
            }
            Model::Normalised => {
                let t_value = elo / (2.0 * SCALE) * f64::sqrt(2.0 / self.range());
                likeliest_with_t_value(&seen, &values, t_value)
            }
        };
        let lower = likeliest(bounds.elo0);
        let upper = likeliest(bounds.elo1);
        let terms = (0..seen.len()).map(|index| seen[index] * f64::ln(upper[index] / lower[index]));
        self.evidence() * terms.sum::<f64>()
    }

    pub fn verdict(&self, bounds: Bounds) -> Verdict {
        let has_enough = self.evidence().round() >= ALIKE_AFTER as f64;
        if has_enough && self.are_all_even() && bounds.elo0 >= 0.0 {
            return Verdict::NotBetter;
        }
        match self.llr(bounds) {
            llr if llr >= threshold() => Verdict::Better,
            llr if llr <= -threshold() => Verdict::NotBetter,
            _ => Verdict::Undecided,
        }
    }
}

/// Wald's threshold: the test ends when the log-likelihood ratio is this far from zero.
pub fn threshold() -> f64 {
    ((1.0 - ERROR_RATE) / ERROR_RATE).ln()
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
            let llr =
                Pairs { counts: counts.to_vec(), weight: 1.0 }.llr(Bounds { elo0, elo1, model });
            assert!((llr / expected - 1.0).abs() < 0.01, "{llr} is not {expected}");
        }
    }

    /// Adds one outcome over and over, until there is a verdict.
    fn repeat(mut pairs: Pairs, outcome: u32, bounds: Bounds) -> Pairs {
        while pairs.verdict(bounds) == Verdict::Undecided {
            pairs.add(outcome);
        }
        let lead = pairs.lead();
        assert!(lead.low.is_finite() && lead.low < lead.value && lead.high.is_finite());
        pairs
    }

    #[test]
    fn one_outcome_over_and_over_ends_the_test() {
        use Verdict::{Better, NotBetter};
        let verdict = |pairs: Pairs| pairs.verdict(USUAL);

        let ends = [0, 1, 2, 3, 4].map(|outcome| repeat(Pairs::head_to_head(), outcome, USUAL));
        assert!(ends.iter().all(|pairs| pairs.total() <= ALIKE_AFTER), "{ends:?}");
        assert!(ends[4].total() < 80, "{ends:?}");
        assert_eq!(ends.map(verdict), [NotBetter, NotBetter, NotBetter, Better, Better]);

        let ends = [0, 4, 8].map(|outcome| repeat(Pairs::against_others(), outcome, USUAL));
        assert_eq!(ends.map(verdict), [NotBetter, NotBetter, Better]);
    }

    #[test]
    fn even_pairs_pass_a_test_that_only_asks_for_no_loss() {
        let bounds = Bounds { elo0: -30.0, elo1: 0.0, ..USUAL };
        assert_eq!(repeat(Pairs::head_to_head(), 2, bounds).verdict(bounds), Verdict::Better);
    }
}
