//! Whose turn it is, what the player sees, and how its answer becomes an input.

use botyard_core::{Decision, DecisionOf, Env, Level, Policy, Rules, Seed, Status, TurnByTurn};

use crate::rules::{Action, Input, Refusal, World};
use crate::{Observation, Settings, bots};

impl Env for World {
    type Observation<'a> = Observation<'a>;
    /// In round 0 the only action is to pass.
    type Action = Action;
    type Refusal = Refusal;

    fn acts(&self, seat: usize) -> bool {
        self.turn().seat == seat
    }

    fn observe(&self, seat: usize) -> Observation<'_> {
        let last_command = self.status();
        Observation { seat, position: self.position(), turn: self.turn(), last_command }
    }

    fn recorded_action(&self, input: &Input, _: usize) -> Option<Action> {
        let Input::Did(action) = *input else { return None };
        // A replay that was altered may hold an action that makes no sense here.
        self.turn().check(self.position(), action).is_ok().then_some(action)
    }

    fn built_in(level: Level, _: &Settings, seed: Seed) -> Box<dyn Policy<Self>> {
        Box::new(bots::built_in(level, seed))
    }

    fn next_step(&self) -> u32 {
        self.steps()
    }

    fn inaction(action: &Action) -> Option<&'static str> {
        (*action == Action::Pass).then_some("it gave no legal command other than pass")
    }

    fn elimination(&self, seat: usize) -> Option<&'static str> {
        self.is_out(seat).then_some("its last town was taken")
    }
}

impl TurnByTurn for World {
    const HAS_GREETING: bool = true;

    fn input(&self, decision: DecisionOf<Self>) -> Input {
        let is_greeting = self.steps() == 0;
        match decision {
            Decision::Acted(_) if is_greeting => Input::Named,
            Decision::Acted(action) => Input::Did(action),
            Decision::Refused(refusal) => Input::Refused(refusal),
            Decision::Missed => Input::Missed,
            Decision::OutOfTime => Input::CutOff,
            // The rules count missed turns themselves, and put the player out at the third.
            Decision::Removed(Status::Timeout) if !is_greeting => Input::Missed,
            Decision::Removed(_) => Input::Removed,
        }
    }
}
