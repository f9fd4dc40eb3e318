//! Who goes on in a knockout, and what decides a tie.

use itertools::Itertools;
use serde::Serialize;

use super::{Draw, Round, Schedule};
use crate::pairing::{Table, bracket_after};

/// A bot that goes on from a round, or wins the last.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Advance {
    pub bot: usize,
    /// The tie that it has won, if the points did not decide.
    pub tie: Option<Tie>,
}

/// A tie on points, from its winner's side.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tie {
    /// The bots that were level with the winner until the tie-break.
    pub losers: Vec<usize>,
    pub tie_break: TieRule,
}

/// What has decided between bots with equal points.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(tag = "by", rename_all = "kebab-case")]
pub enum TieRule {
    /// The sum of the scores in the round's matches.
    Score,
    Lot,
    /// The order in which the bots were named, under [`Draw::Rotating`].
    Order,
}

impl Schedule<'_> {
    /// The winner of each table. If they are too few for a match, the best of the others follow.
    pub fn advances(&self, round: &Round) -> Vec<Advance> {
        let winners = round.tables.iter().map(|table| self.best_of(round, table));
        let mut advances = Vec::from_iter(winners);
        while (2..self.plan.sizes.fewest).contains(&advances.len()) {
            let mut others = round.tables.concat();
            others.retain(|&bot| advances.iter().all(|advance| advance.bot != bot));
            advances.push(self.best_of(round, &others));
        }
        advances
    }

    /// The best of some bots in a round: by points, then by total score, then by lot.
    pub fn best_of(&self, round: &Round, bots: &[usize]) -> Advance {
        let tally = |bot: usize| self.tallies.of(round.number, bot);
        let by_share =
            |left: &usize, right: &usize| tally(*left).share().total_cmp(&tally(*right).share());
        let on_points = bots.iter().copied().max_set_by(by_share);
        let on_score = on_points.iter().copied().max_set_by_key(|&bot| tally(bot).total_score());
        if let [bot] = on_score[..] {
            return Advance::over(bot, on_points, TieRule::Score);
        }
        let matter = format!("a tie in round {}", round.number);
        let level = on_score.iter().copied();
        let (winner, tie_break) = match self.plan.draw {
            Draw::Rotating => (level.min(), TieRule::Order),
            _ => (level.min_by_key(|&bot| self.plan.lot(&matter, bot)), TieRule::Lot),
        };
        Advance::over(winner.expect("no table is empty"), on_score, tie_break)
    }

    /// The tables of each round after the first, which are known before any result. They hold
    /// indices into the [advances](Self::advances) of the round before, in place of bots.
    pub fn later_knockout_rounds(&self, first: &Round) -> Vec<Vec<Table>> {
        let mut rounds: Vec<Vec<Table>> = Vec::new();
        let mut tables = first.tables.len();
        while tables > 1 {
            let advances = Vec::from_iter(0..tables.max(self.plan.sizes.fewest));
            let round = bracket_after(&advances, self.plan.sizes);
            tables = round.len();
            rounds.push(round);
        }
        rounds
    }

    pub(super) fn knockout_tables_after(&self, last: &Round) -> Option<Vec<Table>> {
        if last.tables.len() < 2 {
            return None;
        }
        let bots = Vec::from_iter(self.advances(last).iter().map(|advance| advance.bot));
        Some(bracket_after(&bots, self.plan.sizes))
    }
}

impl Advance {
    /// `level` has the bot itself, and any that were level with it.
    fn over(bot: usize, mut level: Vec<usize>, tie_break: TieRule) -> Self {
        level.retain(|&other| other != bot);
        let tie = if level.is_empty() { None } else { Some(Tie { losers: level, tie_break }) };
        Self { bot, tie }
    }
}
