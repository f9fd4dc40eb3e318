//! Playing a match while writing it down.

use serde_json::value::RawValue;

use crate::chain::Chain;
use crate::digest::to_json;
use crate::live::{EventSender, MatchEvent, MatchHeader};
use crate::replay::{
    MAX_BYTES, MAX_INPUT_BYTES, Replay, SeatNotes, check_setup_size, format_for_rules,
};
use crate::replay_size::{NUMBER_BYTES, fit_notes};
use crate::{IllegalInput, InputError, MatchResult, Placing, PlayerResult, Rules, Setup, Status};

/// More than a replay takes for its keys, its format and its checksum.
const FRAME_BYTES: usize = 1 << 10;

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
    settings_json: Box<RawValue>,
    map_json: Box<RawValue>,
    rules_version: u32,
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
        Self::start_version(setup, R::VERSION)
    }

    /// Starts a match under this version of the rules, as a tournament that began under it needs.
    pub fn start_version(setup: Setup<R>, rules_version: u32) -> Result<Self, InputError> {
        let state = setup.start_version(rules_version)?;
        let settings_json = raw(to_json(&setup.settings));
        let map_json = raw(to_json(&setup.map));
        check_setup_size(&settings_json, &map_json)?;
        Ok(Self {
            settings_json,
            map_json,
            rules_version,
            chain: Chain::start(&setup, &state),
            setup,
            state,
            inputs: "[".to_owned(),
            checks: Vec::new(),
            format: format_for_rules(rules_version),
            events: None,
        })
    }

    /// Sends the match to `events` from now on. It must be called before the first input.
    pub fn watch(&mut self, events: EventSender, names: Vec<String>) -> MatchHeader {
        self.events = Some(events);
        MatchHeader {
            settings: self.settings_json.get().to_owned(),
            map: self.map_json.get().to_owned(),
            seed: self.setup.seed,
            rules_version: self.rules_version,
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

    /// How many more bytes of inputs the replay can hold.
    pub fn room(&self) -> usize {
        MAX_INPUT_BYTES.saturating_sub(self.input_bytes())
    }

    fn input_bytes(&self) -> usize {
        self.inputs.len() + self.checks.len() * NUMBER_BYTES
    }

    /// Plays an input, unless the rules refuse it or the replay has no room for it.
    pub fn play(&mut self, input: &R::Input) -> Result<(), IllegalInput> {
        let json = to_json(input);
        if json.len() > self.room() {
            let limit = MAX_INPUT_BYTES >> 20;
            return Err(IllegalInput(format!("a replay holds only {limit} MiB of inputs")));
        }
        self.state.apply(input)?;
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

    /// Makes the replay, from a report on each seat. Notes that would make it too large are cut.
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
        let setup_bytes = self.settings_json.get().len() + self.map_json.get().len();
        let room = MAX_BYTES - FRAME_BYTES - setup_bytes - self.input_bytes();
        let mut replay = Replay {
            format: self.format,
            result: MatchResult {
                game: game_name.to_owned(),
                rules_version: self.rules_version,
                seed: self.setup.seed,
                steps: self.state.steps(),
                end: self.state.end().expect("a referee plays until the match is over"),
                digest: self.chain.digest(),
                players,
                ranked_by: ranking.criteria,
            },
            settings: self.settings_json,
            map: self.map_json,
            inputs: raw(self.inputs + "]"),
            checks: self.checks,
            checksum: String::new(),
            original_digest: None,
            seats,
        };
        fit_notes(&mut replay.seats, room.saturating_sub(to_json(&replay.result).len()));
        replay.checksum = replay.expected_checksum().expect("settings are JSON");
        if let Some(events) = self.events {
            events.send(MatchEvent::End(Box::new(replay.result.clone())));
        }
        replay
    }
}

fn raw(json: String) -> Box<RawValue> {
    RawValue::from_string(json).expect("serde_json wrote it")
}
