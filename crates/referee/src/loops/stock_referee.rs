//! What both stock loops share: transcripts and reruns, which follow from a game's codec.

use botyard_core::{Env, Fault, Recorder, Render, Rules, Status};
use botyard_link::Request;
use serde_json::value::to_raw_value;

use super::actor::{Actor, Step};
use crate::{
    Codec, Exchange, MatchError, PackedExchange, RecordedRequest, Referee, ReplayFeed, ReplyLimits,
    Seat, TextTable,
};

/// The part of a [`Referee`] in which the stock loops differ.
#[expect(async_fn_in_trait, reason = "a match stays on one thread, so no future need be Send")]
pub trait StockLoop: 'static {
    type Env: Codec + Render;

    const HAS_GREETING: bool = false;

    async fn run(recorder: &mut Recorder<Self::Env>, seats: &mut [Seat]) -> Result<(), MatchError>;
}

impl<L: StockLoop> Referee for L {
    type Rules = L::Env;

    const HAS_GREETING: bool = <L as StockLoop>::HAS_GREETING;

    fn reply_limits(settings: &<L::Env as Rules>::Settings) -> ReplyLimits {
        L::Env::reply_limits(settings)
    }

    async fn run(recorder: &mut Recorder<L::Env>, seats: &mut [Seat]) -> Result<(), MatchError> {
        <L as StockLoop>::run(recorder, seats).await
    }

    fn next_step(state: &L::Env) -> u32 {
        state.next_step()
    }

    fn next_request(state: &L::Env, seat: usize) -> Option<Request> {
        state.acts(seat).then(|| L::Env::write_request(&state.observe(seat)))
    }

    fn asks(state: &L::Env, _: &<L::Env as Rules>::Input, seat: usize) -> bool {
        state.acts(seat)
    }

    fn exchange(state: &L::Env, input: &<L::Env as Rules>::Input, seat: usize) -> Option<Exchange> {
        exchange_with(state, input, seat, L::Env::write_request)
    }

    fn packed_exchange(
        state: &L::Env,
        input: &<L::Env as Rules>::Input,
        seat: usize,
        _: &mut TextTable,
    ) -> Option<PackedExchange> {
        let mut packed = None;
        let exchange = exchange_with(state, input, seat, |observation| {
            packed = L::Env::pack_request(observation);
            if packed.is_some() { no_request() } else { L::Env::write_request(observation) }
        })?;
        let packed_request = packed.map(|text| to_raw_value(&text).expect("text is JSON"));
        Some(PackedExchange { exchange, packed_request })
    }

    async fn rerun(
        seat: &mut Seat,
        feed: &mut ReplayFeed<'_, L::Env>,
    ) -> Result<Option<Fault>, MatchError> {
        let mut actor = Actor::<L::Env>::new(feed.seat, seat, &feed.settings);
        if actor.policy.is_some() {
            // A built-in bot reads no request, and writing them would be most of the work.
            feed.leave_out_requests(|state, input, seat| {
                exchange_with(state, input, seat, |_| no_request())
            });
        }
        while let Some(recorded) = feed.next_request() {
            let is_greeting = <L as StockLoop>::HAS_GREETING
                && recorded.input_number as usize == actor.number + 1;
            if is_greeting && actor.policy.is_some() {
                continue;
            }
            let reply = match ask_again(&mut actor, &recorded).await? {
                Ok(reply) => reply,
                Err(fault) => return Ok(Some(fault)),
            };
            // The answer to a greeting is no action, so it has no other spelling.
            let plain = if is_greeting {
                None
            } else {
                plainest_spelling(recorded.state, actor.number, &reply)
            };
            feed.record_reply(&String::from_utf8_lossy(&reply), plain);
        }
        Ok(None)
    }
}

/// The seat's exchange in this state, with the request that `write_request` gives.
fn exchange_with<E: Codec>(
    state: &E,
    input: &E::Input,
    seat: usize,
    write_request: impl FnOnce(&E::Observation<'_>) -> Request,
) -> Option<Exchange> {
    if !state.acts(seat) {
        return None;
    }
    let step = Step::next(state);
    let observation = state.observe(seat);
    let action = state.recorded_action(input, seat);
    Some(Exchange {
        step: step.number,
        title: step.to_string(),
        request: write_request(&observation),
        reply: action.map(|action| E::write_reply(&observation, &action)),
    })
}

fn no_request() -> Request {
    Request::new(String::new())
}

/// Gives the bot's reply to a recorded request, or the fault for which there is none.
async fn ask_again<E: Codec>(
    actor: &mut Actor<'_, E>,
    recorded: &RecordedRequest<'_, E>,
) -> Result<Result<Vec<u8>, Fault>, MatchError> {
    let seat = &mut *actor.seat;
    seat.begin_input(recorded.input_number);
    seat.label_log(&recorded.exchange.title);
    if let Some(policy) = &mut actor.policy {
        let observation = recorded.state.observe(actor.number);
        let action = policy.act(&observation);
        return Ok(Ok(E::write_reply(&observation, &action).into_bytes()));
    }
    let failure = match seat.send(&recorded.exchange.request).await?.outcome {
        Ok(reply) => return Ok(Ok(reply)),
        Err(failure) => failure,
    };
    let crash = seat.crash_behind(&failure).await;
    Ok(Err(crash.unwrap_or_else(|| Fault::new(Status::Invalid, failure))))
}

/// How a transcript would spell this reply, if it is legal.
fn plainest_spelling<E: Codec>(state: &E, seat: usize, reply: &[u8]) -> Option<String> {
    let observation = state.observe(seat);
    let action = E::read_reply(&observation, reply).ok()?;
    Some(E::write_reply(&observation, &action))
}
