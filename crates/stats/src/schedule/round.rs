//! One round of a tournament, and its matches.

use botyard_core::{Rng, Seed};

use super::plan::{Draw, Plan};
use crate::pairing::{Table, seatings};

/// The tables of one round, which can all play at the same time.
pub struct Round {
    /// A table of one is a bye.
    pub tables: Vec<Table>,
    /// Rounds, matches and maps are all numbered from 1.
    pub number: usize,
    first_match: u64,
    first_map: u64,
    maps_a_table: u64,
    draw: Draw,
    seed: Seed,
}

/// A match that is to be played.
pub struct Fixture {
    pub number: u64,
    pub map: u64,
    /// The bot in each seat.
    pub bots: Vec<usize>,
}

impl Round {
    pub(super) fn after(last: Option<&Self>, tables: Vec<Table>, plan: &Plan) -> Self {
        Self {
            tables,
            number: last.map_or(1, |last| last.number + 1),
            first_match: last.map_or(1, |last| last.first_match + last.matches()),
            first_map: last.map_or(1, |last| last.first_map + last.maps()),
            maps_a_table: plan.maps.into(),
            draw: plan.draw,
            seed: plan.seed,
        }
    }

    /// The number of matches in the round.
    pub fn matches(&self) -> u64 {
        let seats: usize = self.tables_without_byes().map(Vec::len).sum();
        self.maps_a_table * seats as u64
    }

    /// The bots that do not play in this round.
    pub fn byes(&self) -> impl Iterator<Item = usize> {
        self.tables.iter().filter(|table| table.len() == 1).map(|table| table[0])
    }

    /// The matches go map by map, so that a tournament that is stopped early is still balanced.
    pub fn fixtures(&self) -> impl Iterator<Item = Fixture> {
        let on_map = move |map: u64| {
            let tables = (0..).zip(self.tables_without_byes());
            tables.flat_map(move |(index, table)| self.seatings_on_map(table, index, map))
        };
        let numbered = (0..self.maps_a_table).flat_map(on_map).zip(self.first_match..);
        let tables = self.tables_without_byes().count() as u64;
        numbered.map(move |(Seating { table, map, bots }, number)| {
            let in_round = if self.draw == Draw::Rotating { map * tables + table } else { map };
            Fixture { number, map: self.first_map + in_round, bots }
        })
    }

    fn seatings_on_map(&self, bots: &[usize], table: u64, map: u64) -> Vec<Seating> {
        let all = if self.draw == Draw::Rotating {
            (0..bots.len()).map(|turn| [&bots[turn..], &bots[..turn]].concat()).collect()
        } else {
            let mut rng = Rng::new(self.seed, &format!("round {}, table {table}", self.number));
            let mut drawn = seatings(bots, Seed(rng.below(usize::MAX) as u64), map);
            // Only their numbers follow the order named, so that users can find a match.
            drawn.sort();
            drawn
        };
        all.into_iter().map(|bots| Seating { table, map, bots }).collect()
    }

    /// The number of different maps in the round.
    fn maps(&self) -> u64 {
        match self.draw {
            Draw::Rotating => self.maps_a_table * self.tables_without_byes().count() as u64,
            Draw::ByLot | Draw::Seeded => self.maps_a_table,
        }
    }

    fn tables_without_byes(&self) -> impl Iterator<Item = &Table> {
        self.tables.iter().filter(|table| table.len() > 1)
    }
}

/// One match of a round. Its table and that table's map are counted from 0.
struct Seating {
    table: u64,
    map: u64,
    bots: Vec<usize>,
}
