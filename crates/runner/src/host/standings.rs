//! A host's running table. It counts results and does not weigh who played whom.

use std::collections::BTreeMap;

use botyard_core::{MatchResult, ranks};
use botyard_stats::half_points;
use serde::Serialize;

#[derive(Debug, Default)]
pub struct Standings {
    tallies: BTreeMap<String, Tally>,
}

#[derive(Debug, Default)]
struct Tally {
    wins: u64,
    draws: u64,
    losses: u64,
    faults: u64,
    opponents: u64,
    /// Two for each opponent beaten, one for each tied with.
    half_points: u64,
    total_score: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Row {
    pub rank: usize,
    pub name: String,
    pub matches: u64,
    /// First place alone.
    pub wins: u64,
    /// First place shared.
    pub draws: u64,
    pub losses: u64,
    /// The share of opponents beaten, a tie counting half.
    pub percent: f64,
    pub mean_score: f64,
    /// Matches from which the bot was removed.
    pub faults: u64,
}

impl Standings {
    pub fn add(&mut self, result: &MatchResult) {
        let firsts = result.players.iter().filter(|player| player.rank == 1).count();
        for player in &result.players {
            let tally = self.tallies.entry(player.name.clone()).or_default();
            match (player.rank, firsts) {
                (1, 1) if !player.status.is_fault() => tally.wins += 1,
                (1, 2..) => tally.draws += 1,
                _ => tally.losses += 1,
            }
            tally.faults += u64::from(player.status.is_fault());
            tally.total_score += player.score;
            for other in result.players.iter().filter(|other| other.seat != player.seat) {
                tally.opponents += 1;
                tally.half_points += u64::from(half_points(player.rank, other.rank));
            }
        }
    }

    /// The best first: by percent, then by mean score.
    pub fn rows(&self) -> Vec<Row> {
        let tenths = |part: u64, whole: u64| (10 * part + whole / 2) / whole.max(1);
        let matches = |tally: &Tally| tally.wins + tally.draws + tally.losses;
        let merit = |tally: &Tally| {
            (
                tenths(50 * tally.half_points, tally.opponents),
                tenths(tally.total_score, matches(tally)),
            )
        };
        let merits = Vec::from_iter(self.tallies.values().map(merit));
        let mut rows: Vec<Row> = (self.tallies.iter().zip(ranks(&merits)).zip(merits))
            .map(|(((name, tally), rank), (percent, mean_score))| Row {
                rank,
                name: name.clone(),
                matches: matches(tally),
                wins: tally.wins,
                draws: tally.draws,
                losses: tally.losses,
                percent: percent as f64 / 10.0,
                mean_score: mean_score as f64 / 10.0,
                faults: tally.faults,
            })
            .collect();
        rows.sort_by_key(|row| row.rank);
        rows
    }
}
