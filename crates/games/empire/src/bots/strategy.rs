//! A bot that plans a whole turn, and gives it out one command at a time.

use std::collections::VecDeque;

use botyard_core::Policy;
use botyard_core::draw::Drawing;

use crate::Observation;
use crate::rules::{Action, Position, Turn, World};

/// Plans a turn. Whatever has become illegal by the time it is due is left out.
pub trait Strategy: Send {
    /// The next moves. It is asked again once they are made, so that it can react to its fights.
    fn moves(&mut self, position: &Position, turn: &Turn) -> Vec<Action>;

    /// What to buy after the moves, in any order.
    fn purchases(&mut self, position: &Position, turn: &Turn) -> Vec<Action>;

    /// What it has in mind as a turn starts.
    fn plans(&self, _position: &Position, _seat: usize) -> Vec<Drawing> {
        Vec::new()
    }
}

/// Gives out a strategy's plans one command at a time.
pub struct StrategyBot {
    strategy: Box<dyn Strategy>,
    round: u32,
    /// The turn so far. It counts refused commands as done too, so none is ever repeated.
    turn: Turn,
    plan: VecDeque<Action>,
    state: PlanState,
    is_first_command: bool,
}

/// How far a bot has come in its turn.
#[derive(PartialEq, Eq)]
enum PlanState {
    /// The strategy is asked for moves once the plan is used up.
    MayMove,
    /// No move of the latest plan has been legal yet. If none is, the moving is over.
    NoMoveYet,
    /// The turn ends once the plan is used up.
    Buying,
}

impl StrategyBot {
    pub fn new(strategy: impl Strategy + 'static) -> Self {
        Self {
            strategy: Box::new(strategy),
            round: 0,
            turn: Turn::of(0),
            plan: VecDeque::new(),
            state: PlanState::MayMove,
            is_first_command: false,
        }
    }

    fn command(&mut self, position: &Position, seat: usize) -> Action {
        self.is_first_command = (self.round, self.turn.seat) != (position.round, seat);
        if self.is_first_command {
            self.round = position.round;
            self.turn = Turn::of(seat);
            self.state = PlanState::MayMove;
            self.plan.clear();
        }
        loop {
            if let Some(action) = self.next_legal_action(position) {
                return action;
            }
            match self.state {
                PlanState::MayMove => {
                    self.plan = self.strategy.moves(position, &self.turn).into();
                    self.state = PlanState::NoMoveYet;
                }
                PlanState::NoMoveYet => {
                    let mut purchases = self.strategy.purchases(position, &self.turn);
                    purchases.sort_by_key(|purchase| purchase.phase());
                    self.plan = purchases.into();
                    self.state = PlanState::Buying;
                }
                PlanState::Buying => return Action::Pass,
            }
        }
    }

    fn next_legal_action(&mut self, position: &Position) -> Option<Action> {
        while let Some(action) = self.plan.pop_front() {
            if self.turn.check(position, action).is_ok() {
                self.turn.note(position, action);
                if self.state == PlanState::NoMoveYet {
                    self.state = PlanState::MayMove;
                }
                return Some(action);
            }
        }
        None
    }
}

impl Policy<World> for StrategyBot {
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
