//! Who acts, what they see and what they do. A game that says this can use a stock loop.

use crate::draw::Drawing;
use crate::{Level, Rules, Seed, Status};

/// Rules whose seats take actions on what they observe.
pub trait Env: Rules + 'static {
    /// All that a seat is told. It may borrow from the state, so that observing need not copy.
    type Observation<'a>;
    /// What a seat does when it is asked.
    type Action;
    /// What the rules keep of a reply that was refused. Most games keep nothing, and use `()`.
    type Refusal;

    /// Whether the seat is asked for an action before the next input.
    fn acts(&self, seat: usize) -> bool;

    /// What the seat sees now. The referee, built-in bots and transcripts all get it from here.
    fn observe(&self, seat: usize) -> Self::Observation<'_>;

    /// The action that the seat took in `input`, which is about to be applied to this state.
    fn recorded_action(&self, input: &Self::Input, seat: usize) -> Option<Self::Action>;

    /// Makes one of the game's built-in bots.
    fn built_in(level: Level, settings: &Self::Settings, seed: Seed) -> Box<dyn Policy<Self>>;

    /// The step, such as the round, that the next request belongs to.
    fn next_step(&self) -> u32 {
        self.steps() + 1
    }

    /// If the action does nothing, a clause on a bot that never takes any other: `it only passed`.
    fn inaction(_action: &Self::Action) -> Option<&'static str> {
        None
    }

    /// Why the rules have put the seat out of the match, if they have.
    fn elimination(&self, _seat: usize) -> Option<&'static str> {
        None
    }
}

/// A bot in Rust. It gets observations and never the state, so it cannot cheat.
pub trait Policy<E: Env>: Send {
    fn act(&mut self, observation: &E::Observation<'_>) -> E::Action;

    /// The plans behind its latest action, for the viewer.
    fn drawings(&self, _observation: &E::Observation<'_>) -> Vec<Drawing> {
        Vec::new()
    }
}

/// What came of asking a seat once.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Decision<Action, Refusal = ()> {
    Acted(Action),
    /// Its reply was no legal action, and the bot plays on.
    Refused(Refusal),
    /// No reply came, and the bot plays on.
    Missed,
    /// The time for its whole turn ran out, after the turn had had a reply.
    OutOfTime,
    /// The referee took the bot out of the match. The rules must not ask this seat again.
    Removed(Status),
}

/// The [`Decision`] of a game.
pub type DecisionOf<E> = Decision<<E as Env>::Action, <E as Env>::Refusal>;

/// A game in which all seats that act are asked at the same time.
pub trait AllAtOnce: Env {
    /// Makes one input of a round's decisions, in seat order. A seat that did not act has `None`.
    fn input(&self, decisions: Vec<Option<DecisionOf<Self>>>) -> Self::Input;
}

/// A game in which one seat acts at a time. Its turn lasts until the seat or the step changes.
pub trait TurnByTurn: Env {
    /// Makes an input of the decision of the seat that acts.
    fn input(&self, decision: DecisionOf<Self>) -> Self::Input;

    /// Whether a match opens with a greeting: one request to each seat, in seat order.
    const HAS_GREETING: bool = false;
}
