//! The stock loop for games in which one seat acts at a time.

use std::marker::PhantomData;

use botyard_core::{Decision, Recorder, Render, TurnByTurn};

use super::actor::{Actor, Step, ask_together, dismiss_eliminated};
use super::stock_referee::StockLoop;
use crate::{Codec, MatchError, Seat};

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
    for decision in decisions.into_iter().flatten() {
        let input = recorder.state().input(decision);
        recorder.play(&input)?;
    }
    Ok(())
}

async fn play_turn<E: TurnByTurn + Codec>(
    recorder: &mut Recorder<E>,
    actors: &mut [Actor<'_, E>],
) -> Result<(), MatchError> {
    let step = Step::next(recorder.state());
    let Some(number) = (0..actors.len()).find(|&seat| recorder.state().acts(seat)) else {
        return Err(MatchError::game("the match is not over, and the rules let no seat act"));
    };
    loop {
        actors[number].seat.begin_input(recorder.input_count() + 1);
        let decision = actors[number].decide(recorder.state()).await?;
        let was_missed = matches!(decision, Decision::Missed);
        let input = recorder.state().input(decision);
        recorder.play(&input)?;

        let state = recorder.state();
        dismiss_eliminated(actors, state, step);
        if was_missed {
            return Ok(());
        }
        if state.end().is_some() || !state.acts(number) || Step::next(state) != step {
            actors[number].seat.finish_turn();
            return Ok(());
        }
    }
}
