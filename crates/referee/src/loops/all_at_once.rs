//! The stock loop for games in which all seats act at the same time.

use std::marker::PhantomData;

use botyard_core::{AllAtOnce, Recorder, Render};

use super::actor::{Actor, Step, ask_together, dismiss_eliminated, play_input};
use super::stock_referee::StockLoop;
use crate::{Codec, MatchError, Seat};

/// Asks every seat that acts, and plays their decisions as one input.
pub(crate) struct AllAtOnceLoop<E>(PhantomData<fn() -> E>);

impl<E: AllAtOnce + Codec + Render> StockLoop for AllAtOnceLoop<E> {
    type Env = E;

    async fn run(recorder: &mut Recorder<E>, seats: &mut [Seat]) -> Result<(), MatchError> {
        let mut actors = Actor::<E>::of_all(seats, &recorder.setup().settings);
        while recorder.state().end().is_none() {
            let state = recorder.state();
            let step = Step::next(state);
            for actor in &mut actors {
                if state.acts(actor.number) {
                    actor.seat.begin_input(recorder.input_count() + 1);
                }
            }
            let decisions = ask_together(&mut actors, state, |seat| state.acts(seat)).await?;
            let input = state.input(decisions);
            play_input(recorder, &input, step)?;
            dismiss_eliminated(&mut actors, recorder.state(), step);
            // Built-in bots never wait, and the match must still notice when it is stopped.
            tokio::task::yield_now().await;
        }
        Ok(())
    }
}
