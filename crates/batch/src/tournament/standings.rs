//! A tournament's result.

use botyard_core::{Seed, ranks};
use botyard_stats::Estimate;
use serde::Serialize;

use super::{Entrant, EntrantTotals, Results, System};

#[derive(Debug, Clone, Serialize)]
pub struct Standing {
    pub name: String,
    pub rank: usize,
    /// `None` for a bot that has not played.
    pub rating: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// Matches from which it was removed.
    pub faults: u64,
    pub errors: u64,
    /// As it was named.
    pub bot: String,
    /// Why it could not play.
    pub withdrawn: Option<String>,
    /// Its place among the entrants.
    #[serde(skip)]
    pub entrant: usize,
}

impl Standing {
    pub fn estimate(&self) -> Option<Estimate> {
        Some(Estimate { value: self.rating?, low: self.low?, high: self.high? })
    }
}

impl Results {
    /// The best first: by rating, or in a knockout by the round that a bot has reached.
    pub fn standings(&self) -> Vec<Standing> {
        let (ratings, entrants) = (self.evidence.ratings(&[]), &self.manifest.entrants);
        let tenths = |bot| ratings.get(&bot).map(|rating| (10.0 * rating.value).round() as i64);
        let reached = self.rounds_won();
        let merit = |bot: usize| {
            let plays = entrants[bot].withdrawn.is_none();
            (plays, reached.as_ref().map_or(tenths(bot), |reached| Some(reached[bot])))
        };
        let ranks = ranks(&Vec::from_iter((0..entrants.len()).map(merit)));
        let standing = |bot: usize| {
            let (entrant, record, rating) = (&entrants[bot], &self.bots[bot], ratings.get(&bot));
            Standing {
                name: entrant.name.clone(),
                rank: ranks[bot],
                rating: rating.map(|it| it.value),
                low: rating.map(|it| it.low),
                high: rating.map(|it| it.high),
                wins: record.tally.wins,
                draws: record.tally.draws,
                losses: record.tally.losses,
                faults: record.faults,
                errors: record.errors,
                bot: entrant.spec.clone(),
                withdrawn: entrant.withdrawn.clone(),
                entrant: bot,
            }
        };
        let mut standings = Vec::from_iter((0..entrants.len()).map(standing));
        standings.sort_by_key(|it| (it.rank, std::cmp::Reverse(tenths(it.entrant))));
        standings
    }

    /// For each entrant of a knockout.
    fn rounds_won(&self) -> Option<Vec<i64>> {
        (self.manifest.config.system == System::Knockout).then(|| {
            let mut won = vec![0; self.bots.len()];
            for round in self.rounds().iter().filter(|round| self.is_finished(round)) {
                round.tables.iter().for_each(|table| won[self.winner(round, table)] += 1);
            }
            won
        })
    }
}

/// What `--json` prints.
#[derive(Debug, Serialize)]
pub struct TournamentSummary {
    pub game: String,
    pub seed: Seed,
    pub matches: u64,
    /// Matches that are still to be played.
    pub unplayed: u64,
    pub standings: Vec<Standing>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<BotProblem>,
}

/// The first thing that went wrong with a bot that did play.
#[derive(Debug, Serialize)]
pub struct BotProblem {
    pub name: String,
    #[serde(rename = "match")]
    pub number: u64,
    pub detail: String,
}

impl Results {
    pub fn summary(&self) -> TournamentSummary {
        TournamentSummary {
            game: self.manifest.config.game.clone(),
            seed: self.manifest.config.seed,
            matches: self.matches(),
            unplayed: self.matches_in_all().saturating_sub(self.matches()),
            standings: self.standings(),
            problems: self.problems(),
        }
    }

    fn problems(&self) -> Vec<BotProblem> {
        let first = |(entrant, record): (&Entrant, &EntrantTotals)| {
            let (&number, detail) = record.problems.first_key_value()?;
            Some(BotProblem { name: entrant.name.clone(), number, detail: detail.clone() })
        };
        self.manifest.entrants.iter().zip(&self.bots).filter_map(first).collect()
    }
}
