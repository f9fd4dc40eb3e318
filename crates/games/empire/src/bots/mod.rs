//! The built-in bots. They get the settings and what the wire carries, and nothing else.

mod champion;
mod greedy;
mod purchase_plan;
mod random;
mod strategy;

use botyard_core::{Level, Rng, Seed};
pub use purchase_plan::PurchasePlan;
pub use strategy::{Strategy, StrategyBot};

use crate::rules::{Action, Position, Turn};

/// Makes a built-in bot.
pub fn built_in(level: Level, seed: Seed) -> StrategyBot {
    let rng = Rng::new(seed, "bot");
    match level {
        Level::Idle => StrategyBot::new(Idle),
        Level::Random => StrategyBot::new(random::Random(rng)),
        Level::Greedy => StrategyBot::new(greedy::Greedy(rng)),
        Level::Champion => StrategyBot::new(champion::Champion::default()),
    }
}

/// The bot that passes.
struct Idle;

impl Strategy for Idle {
    fn moves(&mut self, _: &Position, _: &Turn) -> Vec<Action> {
        Vec::new()
    }

    fn purchases(&mut self, _: &Position, _: &Turn) -> Vec<Action> {
        Vec::new()
    }
}
