//! One row of a table of standings, for a host, a tournament and a contest alike.

use serde::{Deserialize, Serialize};

use crate::{Estimate, Tally};

/// A bot's row in the standings. It is stored flat: its own columns, then those of `details`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Standing<Details = ()> {
    pub name: String,
    /// The place in the table, from 1. Bots that are level share a rank.
    #[serde(default)]
    pub rank: usize,
    /// The rating, or `None` if the bot has none. `low` and `high` bound its 95% interval.
    pub rating: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
    #[serde(flatten)]
    pub tally: Tally,
    /// The columns that only one kind of table has.
    #[serde(flatten)]
    pub details: Details,
}

impl<Details> Standing<Details> {
    pub fn new(
        name: String,
        rank: usize,
        rating: Option<Estimate>,
        tally: Tally,
        details: Details,
    ) -> Self {
        Self {
            name,
            rank,
            rating: rating.map(|rating| rating.value),
            low: rating.map(|rating| rating.low),
            high: rating.map(|rating| rating.high),
            tally,
            details,
        }
    }

    /// The rating with its interval.
    pub fn estimate(&self) -> Option<Estimate> {
        Some(Estimate { value: self.rating?, low: self.low?, high: self.high? })
    }

    pub fn host_columns(&self) -> HostColumns {
        let in_tenths = |value: f64| (value * 10.0).round() / 10.0;
        HostColumns {
            rank: self.rank,
            name: self.name.clone(),
            matches: self.tally.matches(),
            wins: self.tally.wins,
            draws: self.tally.draws,
            losses: self.tally.losses,
            percent: self.tally.percent_in_tenths() as f64 / 10.0,
            mean_score: self.tally.mean_score_in_tenths() as f64 / 10.0,
            faults: self.tally.faults,
            rating: self.rating.map(in_tenths),
            low: self.low.map(in_tenths),
            high: self.high.map(in_tenths),
        }
    }
}

/// How a [`Standing`] is printed and stored at a host. Scripts may rely on the columns' order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct HostColumns {
    pub rank: usize,
    pub name: String,
    pub matches: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// The share of its opponents that the bot has beaten. A tie counts half.
    pub percent: f64,
    pub mean_score: f64,
    pub faults: u64,
    pub rating: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
}
