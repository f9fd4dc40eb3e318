//! The built-in bots. They get the settings and what the wire carries, and nothing else.

mod champion;
mod greedy;
mod random;

use std::collections::VecDeque;

use botyard_core::draw::Drawing;
use botyard_core::{Level, Policy, Rng, Seed};

use crate::Observation;
use crate::rules::{Action, Position, Turn, World};

/// Plans a turn. Whatever has become illegal by the time it is due is left out.
pub trait Strategy: Send {
    /// It is asked again once these are made, so that it can go on from how its fights went.
    fn moves(&mut self, position: &Position, turn: &Turn) -> Vec<Action>;

    /// In any order.
    fn purchases(&mut self, position: &Position, turn: &Turn) -> Vec<Action>;

    /// What it has in mind as a turn starts.
    fn plans(&self, _position: &Position, _seat: usize) -> Vec<Drawing> {
        Vec::new()
    }
}

pub fn built_in(level: Level, seed: Seed) -> Bot {
    let rng = Rng::new(seed, "bot");
    match level {
        Level::Idle => Bot::new(Idle),
        Level::Random => Bot::new(random::Random(rng)),
        Level::Greedy => Bot::new(greedy::Greedy(rng)),
        Level::Champion => Bot::new(champion::Champion::default()),
    }
}

/// Gives out a strategy's plans one command at a time.
pub struct Bot {
    strategy: Box<dyn Strategy>,
    round: u32,
    /// Counts refused commands as done too, so none is ever repeated.
    turn: Turn,
    plan: VecDeque<Action>,
    stage: Stage,
    is_first_command: bool,
}

#[derive(PartialEq, Eq)]
enum Stage {
    Moving,
    /// Nothing has come of the latest plan yet.
    Trying,
    Buying,
}

impl Bot {
    pub fn new(strategy: impl Strategy + 'static) -> Self {
        let (strategy, plan) = (Box::new(strategy), VecDeque::new());
        Self {
            strategy,
            round: 0,
            turn: Turn::of(0),
            plan,
            stage: Stage::Moving,
            is_first_command: false,
        }
    }

    fn command(&mut self, position: &Position, seat: usize) -> Action {
        self.is_first_command = (self.round, self.turn.seat) != (position.round, seat);
        if self.is_first_command {
            (self.round, self.turn, self.stage) = (position.round, Turn::of(seat), Stage::Moving);
            self.plan.clear();
        }
        loop {
            while let Some(action) = self.plan.pop_front() {
                if self.turn.check(position, action).is_ok() {
                    self.turn.note(position, action);
                    if self.stage == Stage::Trying {
                        self.stage = Stage::Moving;
                    }
                    return action;
                }
            }
            (self.plan, self.stage) = match self.stage {
                Stage::Moving => (self.strategy.moves(position, &self.turn).into(), Stage::Trying),
                Stage::Trying => {
                    let mut purchases = self.strategy.purchases(position, &self.turn);
                    purchases.sort_by_key(|purchase| purchase.phase());
                    (purchases.into(), Stage::Buying)
                }
                Stage::Buying => return Action::Pass,
            };
        }
    }
}

impl Policy<World> for Bot {
    fn act(&mut self, observation: &Observation<'_>) -> Action {
        if observation.is_greeting() {
            return Action::Pass;
        }
        self.command(observation.position, observation.seat)
    }

    fn drawings(&self, observation: &Observation<'_>) -> Vec<Drawing> {
        if self.is_first_command {
            self.strategy.plans(observation.position, observation.seat)
        } else {
            Vec::new()
        }
    }
}

struct Idle;

impl Strategy for Idle {
    fn moves(&mut self, _: &Position, _: &Turn) -> Vec<Action> {
        Vec::new()
    }

    fn purchases(&mut self, _: &Position, _: &Turn) -> Vec<Action> {
        Vec::new()
    }
}

/// Purchases in the making, with the position that they lead to.
pub struct Basket {
    pub position: Position,
    pub seat: usize,
    pub purchases: Vec<Action>,
}

impl Basket {
    pub fn new(position: &Position, seat: usize) -> Self {
        Self { position: position.clone(), seat, purchases: Vec::new() }
    }

    pub fn money(&self) -> u32 {
        self.position.players[self.seat].money
    }

    /// Whether it was legal, and so added.
    pub fn add(&mut self, purchase: Action) -> bool {
        let is_legal = self.position.price(purchase) <= self.money()
            && Turn::of(self.seat).check(&self.position, purchase).is_ok();
        if is_legal {
            self.position.buy(self.seat, purchase);
            self.purchases.push(purchase);
        }
        is_legal
    }
}
