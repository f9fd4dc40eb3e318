//! A seat as the stock loops see it: something that decides on an observation.

use std::fmt;
use std::time::Instant;

use botyard_core::draw::Drawing;
use botyard_core::{Activity, Decision, DecisionOf, Env, Policy, Recorder};
use futures_util::future::try_join_all;

use crate::{Answer, Codec, Link, MatchError, RulesMistake, Seat};

/// Rules that let a match go on for longer would fill the memory with its record.
const MOST_INPUTS: u32 = 2_000_000;

/// A seat with its number, and with its policy if a built-in bot sits in it.
pub(super) struct Actor<'a, E: Codec> {
    pub number: usize,
    pub seat: &'a mut Seat,
    pub policy: Option<Box<dyn Policy<E>>>,
}

/// One step of a match, which shows as `round 3`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Step {
    name: &'static str,
    pub number: u32,
}

impl Step {
    /// The step that the next request belongs to.
    pub fn next<E: Env>(state: &E) -> Self {
        Self { name: E::STEP_NAME, number: state.next_step() }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.name, self.number)
    }
}

impl<'a, E: Codec> Actor<'a, E> {
    pub fn new(number: usize, seat: &'a mut Seat, settings: &E::Settings) -> Self {
        let policy = match seat.link {
            Link::BuiltIn(level) => Some(E::built_in(level, settings, seat.seed)),
            _ => None,
        };
        Self { number, seat, policy }
    }

    pub fn of_all(seats: &'a mut [Seat], settings: &E::Settings) -> Vec<Self> {
        let numbered = seats.iter_mut().enumerate();
        numbered.map(|(number, seat)| Self::new(number, seat, settings)).collect()
    }

    /// Asks the bot once. One that has to be removed is removed here.
    pub async fn decide(&mut self, state: &E) -> Result<DecisionOf<E>, MatchError> {
        match self.decide_built_in(state) {
            Some(decision) => Ok(decision),
            None => self.ask_program(state).await,
        }
    }

    /// Gives `None` if the bot is not a built-in one.
    fn decide_built_in(&mut self, state: &E) -> Option<DecisionOf<E>> {
        let policy = self.policy.as_mut()?;
        let observation = state.observe(self.number);
        let asked = Instant::now();
        let action = policy.act(&observation);
        self.seat.note_reply_time(asked.elapsed());
        if self.seat.config.wants_drawings {
            let drawings = policy.drawings(&observation);
            self.seat.log(&String::from_iter(drawings.iter().map(Drawing::to_string)));
        }
        self.note_activity(&action);
        Some(Decision::Acted(action))
    }

    fn note_activity(&mut self, action: &E::Action) {
        let activity = &mut self.seat.evidence_mut().activity;
        if *activity == Activity::Active {
            return;
        }
        match E::inaction(action) {
            None => *activity = Activity::Active,
            Some(seen) if *activity == Activity::Unknown => *activity = Activity::Idle(seen.into()),
            Some(_) => {}
        }
    }

    async fn ask_program(&mut self, state: &E) -> Result<DecisionOf<E>, MatchError> {
        let step = Step::next(state);
        let observation = state.observe(self.number);
        let request = E::write_request(&observation);
        let mut given_name = None;
        let read_reply = |reply: &[u8]| {
            given_name = E::given_name(&observation, reply);
            E::read_reply(&observation, reply)
        };
        let Answer { decision, took } = self.seat.ask(&request, &step, read_reply).await?;
        if let Some(took) = took {
            self.seat.note_reply_time(took);
        }
        if given_name.is_some() {
            self.seat.given_name = given_name;
        }
        if let Ok(Decision::Acted(action)) = &decision {
            self.note_activity(action);
        }
        Ok(decision.unwrap_or_else(|fault| {
            let status = fault.status;
            self.seat.remove(&format!("in {step}"), fault);
            Decision::Removed(status)
        }))
    }
}

/// Sends one request to each seat for which `is_asked` holds, all at the same time.
pub(super) async fn ask_together<E: Codec>(
    actors: &mut [Actor<'_, E>],
    state: &E,
    is_asked: impl Fn(usize) -> bool,
) -> Result<Vec<Option<DecisionOf<E>>>, MatchError> {
    let mut decisions = Vec::from_iter(actors.iter().map(|_| None));
    let mut programs = Vec::new();
    for (actor, decision) in actors.iter_mut().zip(&mut decisions) {
        if !is_asked(actor.number) {
            continue;
        }
        // Built-in bots think on this thread, so they go before anyone's clock starts.
        *decision = actor.decide_built_in(state);
        if decision.is_none() {
            programs.push(async move {
                let answered = actor.ask_program(state).await?;
                if !matches!(answered, Decision::Missed) {
                    actor.seat.finish_turn();
                }
                *decision = Some(answered);
                Ok::<(), MatchError>(())
            });
        }
    }
    try_join_all(programs).await?;
    Ok(decisions)
}

/// Plays the input of this step. The rules refuse one only by the game's own mistake.
pub(super) fn play_input<E: Env>(
    recorder: &mut Recorder<E>,
    input: &E::Input,
    step: Step,
) -> Result<(), RulesMistake> {
    if recorder.input_count() == MOST_INPUTS {
        return Err(RulesMistake::NeverEnds { inputs: MOST_INPUTS });
    }
    let played = recorder.play(input);
    played.map_err(|cause| RulesMistake::RefusedInput { step: step.to_string(), cause })
}

/// Dismisses the bots that the rules have put out in this step.
pub(super) fn dismiss_eliminated<E: Codec>(actors: &mut [Actor<'_, E>], state: &E, step: Step) {
    for actor in actors {
        if let Some(cause) = state.elimination(actor.number)
            && !actor.seat.is_dismissed()
        {
            actor.seat.eliminate(&format!("in {step}"), cause);
        }
    }
}
