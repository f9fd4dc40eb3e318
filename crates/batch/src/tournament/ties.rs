//! What the points did not decide in a tournament: its ties and its byes.

use std::fmt;

use botyard_stats::schedule::{Advance, Draw, Round, TieRule};
use itertools::Itertools;
use serde::Serialize;

use super::{Results, System};

/// A tie on points in a knockout, and what has decided it.
#[derive(Debug, Serialize)]
pub struct KnockoutTie {
    pub round: usize,
    pub winner: String,
    pub losers: Vec<String>,
    pub tie_break: TieRule,
    /// The total score in this round of the winner, and then of each loser.
    pub scores: Vec<i64>,
}

/// The bots that have no table in one round.
#[derive(Debug, Serialize)]
pub struct Byes {
    pub round: usize,
    pub names: Vec<String>,
}

/// What has put the bots in order for the first round of a knockout or a Swiss tournament.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Seeding {
    Lot,
    /// The order in which the bots were named.
    Order,
}

impl Results {
    /// The ties of a knockout's finished rounds.
    pub(super) fn knockout_ties(&self, rounds: &[Round]) -> Vec<KnockoutTie> {
        if self.manifest.config.system != System::Knockout {
            return Vec::new();
        }
        let schedule = self.schedule();
        let mut ties = Vec::new();
        for round in rounds.iter().filter(|round| schedule.is_finished(round)) {
            let advances = schedule.advances(round).into_iter();
            ties.extend(advances.filter_map(|advance| self.tie_won_in(round, advance)));
        }
        ties
    }

    /// The tie that a bot has won to go on, if there was one.
    fn tie_won_in(&self, round: &Round, advance: Advance) -> Option<KnockoutTie> {
        let tie = advance.tie?;
        let bots = [advance.bot].into_iter().chain(tie.losers.iter().copied());
        Some(KnockoutTie {
            round: round.number,
            winner: self.name_of(advance.bot),
            losers: tie.losers.iter().map(|&bot| self.name_of(bot)).collect(),
            tie_break: tie.tie_break,
            scores: bots.map(|bot| self.round_tally(round.number, bot).total_score()).collect(),
        })
    }

    pub(super) fn byes(&self, rounds: &[Round]) -> Vec<Byes> {
        let byes_in = |round: &Round| Byes {
            round: round.number,
            names: round.byes().map(|bot| self.name_of(bot)).collect(),
        };
        rounds.iter().map(byes_in).filter(|byes| !byes.names.is_empty()).collect()
    }

    pub(super) fn seeding(&self) -> Option<Seeding> {
        let seeding =
            if self.manifest.draw() == Draw::ByLot { Seeding::Lot } else { Seeding::Order };
        self.manifest.config.system.has_rounds().then_some(seeding)
    }

    fn name_of(&self, bot: usize) -> String {
        self.manifest.entrants[bot].name.clone()
    }
}

impl fmt::Display for KnockoutTie {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { round, winner, .. } = self;
        write!(f, "In round {round}, {winner} was level with {} on ", self.losers.join(" and "))?;
        match self.tie_break {
            TieRule::Score => {
                write!(f, "points, and won by total score, {}.", self.scores.iter().join(" to "))
            }
            TieRule::Lot => write!(f, "points and on total score, and won by lot."),
            TieRule::Order => {
                write!(f, "points and on total score, and won as it was named first.")
            }
        }
    }
}

impl fmt::Display for Byes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let byes = if self.names.len() == 1 { "a bye" } else { "byes" };
        write!(f, "In round {}, {byes} went to {}.", self.round, self.names.join(", "))
    }
}

impl fmt::Display for Seeding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Lot => "The bots were seeded by lot.",
            Self::Order => "The bots were seeded in the order in which they were named.",
        })
    }
}
