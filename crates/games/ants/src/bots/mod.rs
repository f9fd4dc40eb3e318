//! The built-in bots. They get the settings and what the wire carries, and nothing else.

mod champion;
mod greedy;

use botyard_core::draw::Drawing;
use botyard_core::{Rng, Seed};
use botyard_referee::Level;

use crate::wire::AntView;
use crate::{Move, Settings};

pub trait Hive {
    /// One move for each ant. Another referee may send views that make no sense together.
    fn moves(&mut self, ants: &[AntView]) -> Vec<Move>;

    /// Behind its latest moves.
    fn plans(&self) -> Vec<Drawing> {
        Vec::new()
    }
}

pub fn built_in(level: Level, settings: &Settings, seed: Seed) -> Box<dyn Hive> {
    let rng = Rng::new(seed, "bot");
    match level {
        Level::Idle => Box::new(Idle),
        Level::Random => Box::new(Random(rng)),
        Level::Greedy => Box::new(greedy::Greedy::new(rng)),
        Level::Champion => Box::new(champion::Champion::new(settings)),
    }
}

struct Idle;

impl Hive for Idle {
    fn moves(&mut self, ants: &[AntView]) -> Vec<Move> {
        vec![Move::H; ants.len()]
    }
}

struct Random(Rng);

impl Hive for Random {
    fn moves(&mut self, ants: &[AntView]) -> Vec<Move> {
        ants.iter().map(|_| Move::ALL[self.0.below(Move::ALL.len())]).collect()
    }
}
