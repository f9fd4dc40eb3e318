//! What is fixed about a tournament's schedule before its first match.

use botyard_core::{Rng, Seed};

use crate::RatingSamples;
use crate::pairing::TableSizes;

/// All that a schedule follows from, except the results.
#[derive(Debug, Clone)]
pub struct Plan<'a> {
    pub format: Format,
    pub draw: Draw,
    /// Each entrant's name, in the order named. A bot is an index into these.
    pub names: Vec<&'a str>,
    /// The entrants who can play, in the order named.
    pub players: Vec<usize>,
    pub sizes: TableSizes,
    /// The number of maps for each table.
    pub maps: u32,
    pub seed: Seed,
}

/// Who plays whom.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    RoundRobin,
    /// The first bot that was named sits at every table.
    Gauntlet,
    /// Without a number of rounds, it has the usual one.
    Swiss {
        rounds: Option<usize>,
    },
    Knockout,
}

/// What settles the matters that no result does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Draw {
    /// Lots settle them all, so the order in which the bots were named changes nothing.
    ByLot,
    /// The bots are seeded in the order named. Lots settle seats and ties.
    Seeded,
    /// The schedule of stored tournaments of format 1. The order named settles everything, seats
    /// are only rotated, and each table has maps of its own.
    Rotating,
}

impl Plan<'_> {
    /// Samples whose intervals suit this schedule, with no match in them yet.
    pub fn empty_samples(&self) -> RatingSamples {
        let has_several_tables = self.players.len() > self.sizes.most;
        match (self.draw, self.format) {
            (Draw::Rotating, _) => RatingSamples::of_first_release(),
            (_, Format::RoundRobin | Format::Gauntlet) if has_several_tables => {
                RatingSamples::on_shared_maps()
            }
            // A bot has one table a round, and each round has new maps.
            _ => RatingSamples::default(),
        }
    }

    /// The players in the order from which the tables are made.
    pub(super) fn drawn_order(&self) -> Vec<usize> {
        let mut bots = self.players.clone();
        let staying = usize::from(self.format == Format::Gauntlet).min(bots.len());
        if self.draw == Draw::ByLot {
            bots[staying..].sort_by_cached_key(|&bot| self.lot("the draw", bot));
        }
        bots
    }

    /// A bot's lot in one matter. It follows from the bot's name, and not from its index.
    pub(super) fn lot(&self, matter: &str, bot: usize) -> usize {
        Rng::new(self.seed, &format!("{matter}: {}", self.names[bot])).below(usize::MAX)
    }
}
