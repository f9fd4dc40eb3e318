//! Which matches a tournament has. Their numbers, maps and seats follow from its plan and from the
//! results so far, so that a tournament can go on after a crash.

mod knockout;
mod plan;
mod round;
mod swiss;
mod tallies;
#[cfg(test)]
mod tests;

pub use knockout::{Advance, Tie, TieRule};
pub use plan::{Draw, Format, Plan};
pub use round::{Fixture, Round};
pub use tallies::RoundTallies;

use crate::pairing::{self, Table};

/// A tournament's plan with its results so far.
pub struct Schedule<'a> {
    pub plan: Plan<'a>,
    pub tallies: &'a RoundTallies,
}

impl Schedule<'_> {
    /// The rounds whose tables are known: the finished ones, and the one after them.
    pub fn rounds(&self) -> Vec<Round> {
        self.rounds_while(|round| self.is_finished(round))
    }

    /// The round to play next, or `None` if the tournament is over.
    pub fn unfinished_round(&self) -> Option<Round> {
        self.rounds().pop().filter(|round| !self.is_finished(round))
    }

    /// This is known from the start, as the sizes of the tables do not depend on the results.
    pub fn matches_in_all(&self) -> u64 {
        self.rounds_while(|_| true).iter().map(Round::matches).sum()
    }

    pub fn is_finished(&self, round: &Round) -> bool {
        self.tallies.matches_in(round.number) >= round.matches()
    }

    /// The rounds up to and including the first for which `goes_on` does not hold.
    fn rounds_while(&self, goes_on: impl Fn(&Round) -> bool) -> Vec<Round> {
        let drawn = self.plan.drawn_order();
        let mut rounds: Vec<Round> = Vec::new();
        while rounds.last().is_none_or(&goes_on)
            && let Some(tables) = self.tables_after(&rounds, &drawn)
        {
            rounds.push(Round::after(rounds.last(), tables, &self.plan));
        }
        rounds
    }

    /// The tables of the round that follows these rounds, or `None` if none follows.
    fn tables_after(&self, rounds: &[Round], drawn: &[usize]) -> Option<Vec<Table>> {
        let sizes = self.plan.sizes;
        if sizes.most < sizes.fewest {
            return None;
        }
        match (self.plan.format, rounds.last()) {
            (Format::RoundRobin, None) => Some(pairing::round_robin(drawn, sizes.most)),
            (Format::Gauntlet, None) => Some(pairing::gauntlet(drawn, sizes.most)),
            (Format::RoundRobin | Format::Gauntlet, Some(_)) => None,
            (Format::Knockout, None) => Some(pairing::bracket(drawn, sizes)),
            (Format::Knockout, Some(last)) => self.knockout_tables_after(last),
            (Format::Swiss { rounds: wanted }, _) => self.swiss_tables_after(rounds, wanted, drawn),
        }
    }
}
