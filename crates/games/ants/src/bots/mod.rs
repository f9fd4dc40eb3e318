//! The built-in bots. They get the settings and what the wire carries, and nothing else.

mod champion;
mod greedy;

use botyard_core::{Level, Policy, Rng, Seed};

use crate::{AntView, Move, Settings, World};

/// Makes a built-in bot. Another referee may send it views that make no sense together.
pub fn built_in(level: Level, settings: &Settings, seed: Seed) -> Box<dyn Policy<World>> {
    let rng = Rng::new(seed, "bot");
    match level {
        Level::Idle => Box::new(Idle),
        Level::Random => Box::new(Random(rng)),
        Level::Greedy => Box::new(greedy::Greedy::new(rng)),
        Level::Champion => Box::new(champion::Champion::new(settings)),
    }
}

/// The bot that holds still.
struct Idle;

impl Policy<World> for Idle {
    fn act(&mut self, ants: &Vec<AntView>) -> Vec<Move> {
        vec![Move::H; ants.len()]
    }
}

/// The bot that moves each ant at random.
struct Random(Rng);

impl Policy<World> for Random {
    fn act(&mut self, ants: &Vec<AntView>) -> Vec<Move> {
        ants.iter().map(|_| Move::ALL[self.0.below(Move::ALL.len())]).collect()
    }
}
