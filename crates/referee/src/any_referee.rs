//! A game's referee without its types, so that the rest of Botyard is written once for all games.

use std::marker::PhantomData;

use botyard_core::live::{EventSender, MatchHeader};
use botyard_core::{
    Audience, Fault, InputError, Mismatch, Placing, Recorder, Replay, Rules, SeatReport, Seed,
    Setup, settings, verify,
};
use botyard_link::Request;
use futures_util::future::LocalBoxFuture;
use serde_json::Value;

use crate::replayer::{self, ReplayStart};
use crate::{Exchange, MatchError, Referee, ReplayFeed, ReplyLimits, RerunListener, Seat};

/// What can be done with any game's [`Referee`]. Settings and maps are passed as JSON.
pub trait AnyReferee: Send + Sync {
    /// The time limits under settings that were resolved for this game.
    fn reply_limits(&self, settings: &Value) -> ReplyLimits;

    /// See [`Referee::HAS_GREETING`].
    fn has_greeting(&self) -> bool;

    /// Sets up a match. Without a map, the seed generates one.
    fn start_match(
        &self,
        settings: &Value,
        map: Option<&Value>,
        players: usize,
        seed: Seed,
        rules_version: u32,
    ) -> Result<Box<dyn AnyMatch>, InputError>;

    /// Verifies a replay, and shows `visit` each exchange of one seat with its input's number.
    fn exchanges(
        &self,
        replay: &Replay,
        seat: usize,
        visit: &mut dyn FnMut(u32, Exchange),
    ) -> Result<(), Mismatch>;

    /// Sends the bot in `seat` what seat `number` of a replay was sent. Gives the fault for which
    /// it stopped early, if any.
    fn rerun<'a>(
        &self,
        replay: &'a Replay,
        number: usize,
        seat: &'a mut Seat,
        listener: &'a mut dyn RerunListener,
    ) -> LocalBoxFuture<'a, Result<Option<Fault>, MatchError>>;

    /// Starts to play a match again from its inputs, for the viewer. If there is an audience, each
    /// input is redacted for it.
    fn replayer(
        &self,
        header: &MatchHeader,
        audience: Option<Audience>,
    ) -> Result<ReplayStart, InputError>;
}

/// A match of any game, with its recorder.
pub trait AnyMatch {
    /// See [`Recorder::watch`].
    fn watch(&mut self, events: EventSender, names: Vec<String>) -> MatchHeader;

    /// The request that the match opens with. See [`Referee::next_request`].
    fn first_request(&self) -> Option<Request>;

    /// See [`Referee::run`].
    fn run<'a>(&'a mut self, seats: &'a mut [Seat]) -> LocalBoxFuture<'a, Result<(), MatchError>>;

    fn placings(&self) -> Vec<Placing>;

    /// See [`Recorder::finish`].
    fn finish(self: Box<Self>, game_name: &str, reports: Vec<SeatReport>) -> Replay;
}

/// The referee `R` as [`AnyReferee`].
pub(crate) fn erase_referee<R: Referee>() -> Box<dyn AnyReferee> {
    Box::new(ErasedReferee::<R>(PhantomData))
}

struct ErasedReferee<R>(PhantomData<fn() -> R>);

struct ErasedMatch<R: Referee>(Recorder<R::Rules>);

impl<R: Referee> AnyReferee for ErasedReferee<R> {
    fn reply_limits(&self, settings: &Value) -> ReplyLimits {
        R::reply_limits(&settings::typed(settings))
    }

    fn has_greeting(&self) -> bool {
        R::HAS_GREETING
    }

    fn start_match(
        &self,
        settings: &Value,
        map: Option<&Value>,
        players: usize,
        seed: Seed,
        rules_version: u32,
    ) -> Result<Box<dyn AnyMatch>, InputError> {
        let setup = Setup::from_json(settings, map, players, seed)?;
        Ok(Box::new(ErasedMatch::<R>(Recorder::start_version(setup, rules_version)?)))
    }

    fn exchanges(
        &self,
        replay: &Replay,
        seat: usize,
        visit: &mut dyn FnMut(u32, Exchange),
    ) -> Result<(), Mismatch> {
        let mut input_number = 0;
        verify::<R::Rules>(replay, |state, input| {
            input_number += 1;
            if let Some(exchange) = R::exchange(state, input, seat) {
                visit(input_number, exchange);
            }
        })?;
        Ok(())
    }

    fn rerun<'a>(
        &self,
        replay: &'a Replay,
        number: usize,
        seat: &'a mut Seat,
        listener: &'a mut dyn RerunListener,
    ) -> LocalBoxFuture<'a, Result<Option<Fault>, MatchError>> {
        Box::pin(async move {
            let mut feed = ReplayFeed::new(replay, number, R::exchange, listener)?;
            R::rerun(seat, &mut feed).await
        })
    }

    fn replayer(
        &self,
        header: &MatchHeader,
        audience: Option<Audience>,
    ) -> Result<ReplayStart, InputError> {
        replayer::start::<R>(header, audience)
    }
}

impl<R: Referee> AnyMatch for ErasedMatch<R> {
    fn watch(&mut self, events: EventSender, names: Vec<String>) -> MatchHeader {
        self.0.watch(events, names)
    }

    fn first_request(&self) -> Option<Request> {
        (0..self.0.setup().players).find_map(|seat| R::next_request(self.0.state(), seat))
    }

    fn run<'a>(&'a mut self, seats: &'a mut [Seat]) -> LocalBoxFuture<'a, Result<(), MatchError>> {
        Box::pin(R::run(&mut self.0, seats))
    }

    fn placings(&self) -> Vec<Placing> {
        self.0.state().placings()
    }

    fn finish(self: Box<Self>, game_name: &str, reports: Vec<SeatReport>) -> Replay {
        self.0.finish(game_name, reports)
    }
}
