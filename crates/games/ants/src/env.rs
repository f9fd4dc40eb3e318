//! Who acts in a round, what they see, and how their moves become the round's orders.

use botyard_core::{AllAtOnce, Decision, DecisionOf, Env, Level, Policy, Seed};

use crate::observation::{self, AntView};
use crate::rules::{ColonyStatus, Order, Orders, World};
use crate::{Move, Settings, bots};

impl Env for World {
    /// The colony's ants, oldest first.
    type Observation<'a> = Vec<AntView>;
    /// A move for each of those ants.
    type Action = Vec<Move>;
    type Refusal = ();

    fn acts(&self, seat: usize) -> bool {
        !self.colonies()[seat].ants.is_empty()
    }

    fn observe(&self, seat: usize) -> Vec<AntView> {
        observation::observe(self, seat)
    }

    fn recorded_action(&self, Orders(orders): &Orders, seat: usize) -> Option<Vec<Move>> {
        match orders.get(seat)? {
            Order::Moves(moves) => Some(moves.clone()),
            Order::Missed | Order::Remove => None,
        }
    }

    fn built_in(level: Level, settings: &Settings, seed: Seed) -> Box<dyn Policy<Self>> {
        bots::built_in(level, settings, seed)
    }

    fn inaction(moves: &Vec<Move>) -> Option<&'static str> {
        moves.iter().all(|&step| step == Move::H).then_some("all its ants held in every round")
    }

    fn elimination(&self, seat: usize) -> Option<&'static str> {
        let is_out = self.colonies()[seat].status == ColonyStatus::Out;
        is_out.then_some("no ants left, and too little food to hatch one")
    }
}

impl AllAtOnce for World {
    fn input(&self, decisions: Vec<Option<DecisionOf<Self>>>) -> Orders {
        let order = |decision| match decision {
            None => Order::Moves(Vec::new()),
            Some(Decision::Acted(moves)) => Order::Moves(moves),
            Some(Decision::Removed(_)) => Order::Remove,
            Some(Decision::Missed | Decision::OutOfTime | Decision::Refused(())) => Order::Missed,
        };
        Orders(decisions.into_iter().map(order).collect())
    }
}
