//! Standings that count results by name, and do not weigh who played whom.

use std::collections::BTreeMap;

use botyard_core::{MatchResult, ranks};

use crate::{Standing, Tally};

/// The tally of every bot that has played, as a host keeps it.
#[derive(Debug, Default)]
pub struct RunningStandings {
    tallies: BTreeMap<String, Tally>,
}

impl RunningStandings {
    pub fn add(&mut self, result: &MatchResult) {
        let ranks = Vec::from_iter(result.players.iter().map(|player| player.rank));
        for player in &result.players {
            let tally = self.tallies.entry(player.name.clone()).or_default();
            tally.add(player.into(), &ranks);
        }
    }

    /// The rows, best first: by percent, then by mean score, both as the table shows them.
    pub fn rows(&self) -> Vec<Standing> {
        let sort_key = |tally: &Tally| (tally.percent_in_tenths(), tally.mean_score_in_tenths());
        let sort_keys = Vec::from_iter(self.tallies.values().map(sort_key));
        let mut rows = Vec::new();
        for ((name, tally), rank) in self.tallies.iter().zip(ranks(&sort_keys)) {
            rows.push(Standing::new(name.clone(), rank, None, *tally, ()));
        }
        rows.sort_by_key(|row| row.rank);
        rows
    }
}
