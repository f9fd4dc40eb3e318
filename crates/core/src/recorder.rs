//! Playing a match while writing it down.

use serde_json::value::RawValue;

use crate::digest::{Chain, to_json};
use crate::live::{EventSender, MatchEvent, MatchHeader};
use crate::replay::{FORMAT, Replay, SeatNotes};
use crate::{IllegalInput, InputError, MatchResult, PlayerResult, Rules, Setup, Status};

/// What only the referee knows about a seat.
#[derive(Debug, Clone)]
pub struct SeatReport {
    pub name: String,
    pub status: Status,
    pub detail: Option<String>,
    pub errors: u32,
    pub notes: SeatNotes,
}

/// A match in play. It is a referee's only way to change the state, so nothing goes unrecorded.
pub struct Recorder<R: Rules> {
    setup: Setup<R>,
    state: R,
    chain: Chain,
    /// The inputs as an unclosed JSON list, which is far smaller than their typed form.
    inputs: String,
    checks: Vec<u32>,
    tap: Option<EventSender>,
}

impl<R: Rules> Recorder<R> {
    pub fn start(setup: Setup<R>) -> Result<Self, InputError> {
        let state = R::start(&setup)?;
        let chain = Chain::start(&setup, &state);
        Ok(Self { setup, state, chain, inputs: "[".to_owned(), checks: Vec::new(), tap: None })
    }

    /// From before the first input on.
    pub fn watch(&mut self, tap: EventSender, names: Vec<String>) -> MatchHeader {
        self.tap = Some(tap);
        let Setup { map, settings, seed, .. } = &self.setup;
        MatchHeader { settings: to_json(settings), map: to_json(map), seed: *seed, names }
    }

    pub fn setup(&self) -> &Setup<R> {
        &self.setup
    }

    pub fn state(&self) -> &R {
        &self.state
    }

    /// How many it has played.
    pub fn inputs(&self) -> u32 {
        self.checks.len() as u32
    }

    pub fn play(&mut self, input: &R::Input) -> Result<(), IllegalInput> {
        self.state.apply(input)?;
        let json = to_json(input);
        if !self.checks.is_empty() {
            self.inputs.push(',');
        }
        self.inputs.push_str(&json);
        self.checks.push(self.chain.extend(&json, &self.state));
        if let Some(tap) = &self.tap {
            tap.send(MatchEvent::Input(json));
        }
        Ok(())
    }

    /// # Panics
    /// If the match is not over.
    pub fn finish(self, game: &str, reports: Vec<SeatReport>) -> Replay {
        let (players, seats) = (reports.into_iter().zip(self.state.placings()).enumerate())
            .map(|(seat, (report, standing))| {
                let SeatReport { name, status, detail, errors, notes } = report;
                let (rank, score) = (standing.rank, standing.score);
                (
                    PlayerResult { seat, name, rank, score, status, detail, errors },
                    SeatNotes { seat, ..notes },
                )
            })
            .unzip();
        let raw = |json| RawValue::from_string(json).expect("serde_json wrote it");
        let mut replay = Replay {
            format: FORMAT,
            result: MatchResult {
                game: game.to_owned(),
                seed: self.setup.seed,
                steps: self.state.steps(),
                end: self.state.end().expect("a referee plays until the match is over"),
                digest: self.chain.digest(),
                players,
            },
            settings: raw(to_json(&self.setup.settings)),
            map: raw(to_json(&self.setup.map)),
            inputs: raw(self.inputs + "]"),
            checks: self.checks,
            checksum: String::new(),
            seats,
        };
        replay.checksum = replay.expected_checksum().expect("settings are JSON");
        if let Some(tap) = self.tap {
            tap.send(MatchEvent::End(Box::new(replay.result.clone())));
        }
        replay
    }
}
