//! The Elo scale.

use serde::Serialize;

/// The number of Elo in each unit of log-odds.
pub(crate) const SCALE: f64 = 400.0 / std::f64::consts::LN_10;
/// A 95% interval reaches this many standard errors to each side.
pub(crate) const Z_95: f64 = 1.959_964;

/// A figure in Elo with its 95% interval, to a tenth.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    pub(crate) fn new(value: f64, standard_error: f64) -> Self {
        Self::between(value - Z_95 * standard_error, value, value + Z_95 * standard_error)
    }

    pub fn exactly(value: f64) -> Self {
        Self::new(value, 0.0)
    }

    pub(crate) fn between(low: f64, value: f64, high: f64) -> Self {
        // Adding zero turns -0 into 0.
        let tenths = |figure: f64| (10.0 * figure).round() / 10.0 + 0.0;
        Self { value: tenths(value), low: tenths(low), high: tenths(high) }
    }

    /// Half the width of the interval.
    pub fn margin(&self) -> f64 {
        (self.high - self.low) / 2.0
    }
}

/// The share of the points that goes to a bot that is this many Elo ahead.
pub fn expected_score(lead: f64) -> f64 {
    logistic(lead / SCALE)
}

pub(crate) fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}
