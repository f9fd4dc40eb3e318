//! The stock loop for games in which one seat acts at a time.

use std::marker::PhantomData;

use botyard_core::{Decision, Recorder, Render, TurnByTurn};

use super::actor::{Actor, Step, ask_together, dismiss_eliminated, play_input};
use super::stock_referee::StockLoop;
use crate::{Codec, MatchError, RulesMistake, Seat};

/// Asks the seat whose turn it is, and plays each of its decisions as an input.
pub(crate) struct TurnByTurnLoop<E>(PhantomData<fn() -> E>);

impl<E: TurnByTurn + Codec + Render> StockLoop for TurnByTurnLoop<E> {
    type Env = E;

    const HAS_GREETING: bool = E::HAS_GREETING;

    async fn run(recorder: &mut Recorder<E>, seats: &mut [Seat]) -> Result<(), MatchError> {
        let mut actors = Actor::<E>::of_all(seats, &recorder.setup().settings);
        if E::HAS_GREETING {
            greet(recorder, &mut actors).await?;
        }
        while recorder.state().end().is_none() {
            play_turn(recorder, &mut actors).await?;
            // Built-in bots never wait, and the match must still notice when it is stopped.
            tokio::task::yield_now().await;
        }
        Ok(())
    }
}

/// Greets all seats at once, so that a bot that never starts uses up no other's time to start.
async fn greet<E: TurnByTurn + Codec>(
    recorder: &mut Recorder<E>,
    actors: &mut [Actor<'_, E>],
) -> Result<(), MatchError> {
    for (input_number, actor) in (1..).zip(&mut *actors) {
        actor.seat.begin_input(input_number);
    }
    let decisions = ask_together(actors, recorder.state(), |_| true).await?;
    let step = Step::next(recorder.state());
    for (seat, decision) in decisions.into_iter().flatten().enumerate() {
        // The removal of one bot may have ended the match already.
        if recorder.state().end().is_some() {
            break;
        }
        if !recorder.state().acts(seat) {
            return Err(RulesMistake::GreetingOutOfOrder { seat }.into());
        }
        let input = recorder.state().input(decision);
        play_input(recorder, &input, step)?;
    }
    Ok(())
}

async fn play_turn<E: TurnByTurn + Codec>(
    recorder: &mut Recorder<E>,
    actors: &mut [Actor<'_, E>],
) -> Result<(), MatchError> {
    /// Even a turn that never ends must notice when its match is stopped.
    const INPUTS_PER_YIELD: u32 = 256;
    let step = Step::next(recorder.state());
    let Some(seat) = (0..actors.len()).find(|&seat| recorder.state().acts(seat)) else {
        return Err(RulesMistake::NobodyActs { step: step.to_string() }.into());
    };
    loop {
        actors[seat].seat.begin_input(recorder.input_count() + 1);
        let decision = actors[seat].decide(recorder.state()).await?;
        let was_missed = matches!(decision, Decision::Missed);
        let was_out_of_time = matches!(decision, Decision::OutOfTime);
        let input = recorder.state().input(decision);
        play_input(recorder, &input, step)?;

        let state = recorder.state();
        dismiss_eliminated(actors, state, step);
        if was_missed {
            return Ok(());
        }
        if state.end().is_some() || !state.acts(seat) || Step::next(state) != step {
            actors[seat].seat.finish_turn();
            return Ok(());
        }
        if was_out_of_time {
            return Err(RulesMistake::TurnGoesOn { seat, step: step.to_string() }.into());
        }
        if recorder.input_count().is_multiple_of(INPUTS_PER_YIELD) {
            tokio::task::yield_now().await;
        }
    }
}
