//! Playing a match while writing it down.

use serde_json::value::RawValue;

use crate::chain::Chain;
use crate::digest::to_json;
use crate::live::{EventSender, MatchEvent, MatchHeader};
use crate::replay::{Replay, SeatNotes, format_for_rules};
use crate::{IllegalInput, InputError, MatchResult, Placing, PlayerResult, Rules, Setup, Status};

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
    /// The earliest replay format that can hold the match so far.
    format: u32,
    events: Option<EventSender>,
}

impl<R: Rules> Recorder<R> {
    pub fn start(setup: Setup<R>) -> Result<Self, InputError> {
        let state = R::start(&setup)?;
        Ok(Self {
            chain: Chain::start(&setup, &state),
            setup,
            state,
            inputs: "[".to_owned(),
            checks: Vec::new(),
            format: format_for_rules(R::VERSION),
            events: None,
        })
    }

    /// Sends the match to `events` from now on. It must be called before the first input.
    pub fn watch(&mut self, events: EventSender, names: Vec<String>) -> MatchHeader {
        self.events = Some(events);
        MatchHeader {
            settings: to_json(&self.setup.settings),
            map: to_json(&self.setup.map),
            seed: self.setup.seed,
            rules_version: R::VERSION,
            names,
        }
    }

    pub fn setup(&self) -> &Setup<R> {
        &self.setup
    }

    pub fn state(&self) -> &R {
        &self.state
    }

    /// How many inputs it has played.
    pub fn input_count(&self) -> u32 {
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
        self.format = self.format.max(R::replay_format(input));
        if let Some(events) = &self.events {
            events.send(MatchEvent::Input(json));
        }
        Ok(())
    }

    /// Makes the replay, from a report on each seat.
    ///
    /// # Panics
    /// If the match is not over.
    pub fn finish(self, game_name: &str, reports: Vec<SeatReport>) -> Replay {
        let mut players = Vec::new();
        let mut seats = Vec::new();
        let ranking = self.state.ranking();
        for (seat, (report, placing)) in reports.into_iter().zip(ranking.placings()).enumerate() {
            let SeatReport { name, status, detail, errors, notes } = report;
            let Placing { rank, score } = placing;
            let tie_break = ranking.tie_break(seat);
            players.push(PlayerResult {
                seat,
                name,
                rank,
                score,
                tie_break,
                status,
                detail,
                errors,
            });
            seats.push(SeatNotes { seat, ..notes });
        }
        let raw = |json| RawValue::from_string(json).expect("serde_json wrote it");
        let mut replay = Replay {
            format: self.format,
            result: MatchResult {
                game: game_name.to_owned(),
                rules_version: R::VERSION,
                seed: self.setup.seed,
                steps: self.state.steps(),
                end: self.state.end().expect("a referee plays until the match is over"),
                digest: self.chain.digest(),
                players,
                ranked_by: ranking.criteria,
            },
            settings: raw(to_json(&self.setup.settings)),
            map: raw(to_json(&self.setup.map)),
            inputs: raw(self.inputs + "]"),
            checks: self.checks,
            checksum: String::new(),
            seats,
        };
        replay.checksum = replay.expected_checksum().expect("settings are JSON");
        if let Some(events) = self.events {
            events.send(MatchEvent::End(Box::new(replay.result.clone())));
        }
        replay
    }
}
