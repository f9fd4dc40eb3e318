//! The rounds of a Swiss tournament.

use std::cmp::Reverse;

use super::{Round, Schedule};
use crate::pairing::{Table, swiss_round};

impl Schedule<'_> {
    /// Bots that are level on points keep the order of the draw.
    pub(super) fn swiss_tables_after(
        &self,
        rounds: &[Round],
        wanted_rounds: Option<usize>,
        drawn: &[usize],
    ) -> Option<Vec<Table>> {
        if rounds.len() >= wanted_rounds.unwrap_or_else(|| usual_rounds(drawn.len())) {
            return None;
        }
        let points = |bot| rounds.iter().map(|round| self.swiss_points(round.number, bot)).sum();
        let mut bots = drawn.to_vec();
        bots.sort_by_cached_key(|&bot| Reverse::<u64>(points(bot)));
        let earlier = Vec::from_iter(rounds.iter().flat_map(|round| round.tables.clone()));
        Some(swiss_round(&bots, self.plan.sizes, &earlier))
    }

    /// The share of a round's points that a bot has won, in millionths. A bye counts as all.
    fn swiss_points(&self, round: usize, bot: usize) -> u64 {
        let tally = self.tallies.of(round, bot);
        match tally.opponents() {
            0 => 1_000_000,
            opponents => 500_000 * tally.half_points() / opponents,
        }
    }
}

/// Two more than a knockout would take, while there are new opponents.
fn usual_rounds(bots: usize) -> usize {
    let knockout_rounds = bots.next_power_of_two().ilog2() as usize;
    let round_robin_rounds = bots - 1 + bots % 2;
    round_robin_rounds.min(knockout_rounds + 2)
}
