//! Going through the requests that one seat of a replay was sent.

use std::vec;

use botyard_core::{Replay, Rules, read_setup, verify};
use botyard_link::Request;
use serde_json::value::RawValue;

use crate::MatchError;

/// One request to a seat and its reply, rebuilt from a replay.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Exchange {
    /// The round, or the second of play.
    pub step: u32,
    /// When it was sent, in the game's words: `round 5`.
    pub title: String,
    pub request: Request,
    /// The reply in its plainest spelling; `None` if it was missed or refused.
    pub reply: Option<String>,
}

/// Follows a rerun, in which a bot is sent the requests of a replay.
pub trait RerunListener {
    /// Is shown each exchange before its request is sent, and says whether to go on.
    fn wants(&mut self, recorded: &Exchange) -> bool;

    /// Is shown the bot's new reply as it came, and in its plainest spelling if it is legal.
    /// `recorded` may lack its request, which `request` gives.
    fn compare(
        &mut self,
        input: u32,
        recorded: &Exchange,
        request: &dyn Fn() -> String,
        raw: &str,
        plain: Option<String>,
    );
}

/// Rebuilds what a seat was sent while an input was gathered in a state.
type Rebuild<R> = fn(&R, &<R as Rules>::Input, usize) -> Option<Exchange>;

/// The states of a replay in which one seat was asked.
pub struct ReplayFeed<'a, R: Rules> {
    /// The seat whose requests these are.
    pub seat: usize,
    pub settings: R::Settings,
    state: R,
    inputs: vec::IntoIter<&'a RawValue>,
    /// The number of the input that follows the state, counted from 1.
    input_number: u32,
    input: Option<R::Input>,
    /// What the seat was asked for that input.
    exchange: Option<Exchange>,
    /// What makes that exchange, with or without its request.
    rebuild: Rebuild<R>,
    rebuild_whole: Rebuild<R>,
    listener: &'a mut dyn RerunListener,
}

/// A state in which the seat was asked, with what followed.
pub struct RecordedRequest<'a, R: Rules> {
    pub state: &'a R,
    pub input: &'a R::Input,
    /// The number of that input, counted from 1.
    pub input_number: u32,
    pub exchange: &'a Exchange,
}

impl<'a, R: Rules> ReplayFeed<'a, R> {
    /// Verifies the replay, and starts before its first input.
    pub(crate) fn new(
        replay: &'a Replay,
        seat: usize,
        rebuild: Rebuild<R>,
        listener: &'a mut dyn RerunListener,
    ) -> Result<Self, MatchError> {
        verify::<R>(replay, |_, _| ())?;
        let setup = read_setup::<R>(replay)?;
        let inputs: Vec<&RawValue> =
            serde_json::from_str(replay.inputs.get()).expect("the replay was verified");
        Ok(Self {
            seat,
            state: setup.start_version(replay.result.rules_version)?,
            settings: setup.settings,
            inputs: inputs.into_iter(),
            input_number: 0,
            input: None,
            exchange: None,
            rebuild,
            rebuild_whole: rebuild,
            listener,
        })
    }

    /// Makes the exchanges with this function from now on, which spares writing their requests.
    pub(crate) fn leave_out_requests(&mut self, rebuild: Rebuild<R>) {
        self.rebuild = rebuild;
    }

    /// Plays on to the next state in which the seat was asked.
    pub fn next_request(&mut self) -> Option<RecordedRequest<'_, R>> {
        self.exchange = None;
        while self.exchange.is_none() {
            if let Some(played) = self.input.take() {
                self.state.apply(&played).expect("the replay was verified");
            }
            let json = self.inputs.next()?.get();
            let input = serde_json::from_str(json).expect("the replay was verified");
            self.exchange = (self.rebuild)(&self.state, &input, self.seat);
            self.input = Some(input);
            self.input_number += 1;
        }
        let exchange = self.exchange.as_ref()?;
        if !self.listener.wants(exchange) {
            return None;
        }
        let input = self.input.as_ref()?;
        Some(RecordedRequest {
            state: &self.state,
            input,
            input_number: self.input_number,
            exchange,
        })
    }

    /// Takes the bot's reply to the latest request: as it came, and in its plainest spelling.
    pub fn record_reply(&mut self, raw: &str, plain: Option<String>) {
        let (Some(exchange), Some(input)) = (&self.exchange, &self.input) else { return };
        let request = || {
            let whole = (self.rebuild_whole)(&self.state, input, self.seat);
            whole.map(|whole| whole.request.body).unwrap_or_default()
        };
        self.listener.compare(self.input_number, exchange, &request, raw, plain);
    }
}
