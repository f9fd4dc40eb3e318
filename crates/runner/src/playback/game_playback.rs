//! Plays a match's inputs again, and answers the viewer's questions about it.

use botyard_core::live::{MatchEvent, MatchHeader};
use botyard_core::{InputError, MatchResult, Render, Rules, Settings, Setup};
use botyard_referee::{Game, InputOf};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use super::checkpoints::Checkpoints;
use super::error::PlaybackError;
use super::messages::{
    Frame, FrameExchange, MatchEnding, PlaybackHeader, RankedPlayer, TimelineUpdate,
};
use super::notes::FrameNotes;
use super::timeline::{Timeline, TimelineCursor};

/// Frames are fetched this many at a time.
pub const CHUNK: usize = 64;

/// A match of any game, which can be watched while it grows.
pub trait Playback: Send {
    /// Adds the next event of the match.
    fn push(&mut self, event: MatchEvent) -> Result<(), PlaybackError>;

    /// Says that no more events will come, whether or not the match has ended.
    fn close(&mut self);

    fn frame_count(&self) -> usize;

    /// Each seat's name.
    fn names(&self) -> &[String];

    fn header(&self) -> &PlaybackHeader;

    /// The part of the timeline that comes after the cursor.
    fn timeline(&self, cursor: TimelineCursor) -> TimelineUpdate;

    /// The frames of a chunk, as far as they have been played.
    fn frames(&mut self, chunk: usize) -> Vec<Frame>;

    /// What one seat was sent, replied, logged and drew in the frames of a chunk.
    fn exchanges(&mut self, seat: usize, chunk: usize) -> Vec<FrameExchange>;
}

/// The playback of a match of the game `G`.
pub(crate) struct GamePlayback<G: Game> {
    header: PlaybackHeader,
    names: Vec<String>,
    latest: G::Rules,
    /// The inputs as JSON, which is far smaller than their typed form.
    inputs: Vec<Box<str>>,
    checkpoints: Checkpoints<G::Rules>,
    /// Each seat's notes.
    notes: Vec<FrameNotes>,
    timeline: Timeline,
    result: Option<MatchResult>,
    is_closed: bool,
}

impl<G: Game> GamePlayback<G> {
    pub fn start(header: MatchHeader) -> Result<Self, PlaybackError> {
        let players = header.names.len();
        G::INFO.check_players(players)?;
        let unreadable = PlaybackError::UnreadableHeader;
        let setup = Setup::<G::Rules> {
            settings: serde_json::from_str(&header.settings).map_err(unreadable)?,
            map: serde_json::from_str(&header.map).map_err(unreadable)?,
            players,
            seed: header.seed,
        };
        setup.settings.check().map_err(|conflict| InputError::new(conflict.cause))?;
        let state = G::Rules::start(&setup)?;
        Ok(Self {
            header: PlaybackHeader {
                game: G::INFO.name.to_owned(),
                seed: header.seed.0.to_string(),
                step_name: G::INFO.step.to_owned(),
                score_title: G::Rules::SCORE_TITLE.to_owned(),
                secondary_metric_title: G::Rules::SECONDARY_METRIC_TITLE.map(str::to_owned),
                chunk_size: CHUNK,
                static_scene: to_json(&G::Rules::static_scene(&setup.map, &state)),
            },
            names: header.names,
            inputs: Vec::new(),
            checkpoints: Checkpoints::new(state.clone(), CHUNK),
            notes: (0..players).map(|_| FrameNotes::default()).collect(),
            timeline: Timeline::new(&state, players),
            latest: state,
            result: None,
            is_closed: false,
        })
    }

    fn play(&mut self, json: String) -> Result<(), PlaybackError> {
        let frame = self.inputs.len();
        let number = frame + 1;
        let input: InputOf<G> = serde_json::from_str(&json)
            .map_err(|cause| PlaybackError::UnreadableInput { number, cause })?;
        let screen_time = self.latest.screen_time(&input);
        for (seat, notes) in self.notes.iter_mut().enumerate() {
            if self.latest.asks(&input, seat) {
                notes.record_request(frame);
            }
        }
        self.latest.apply(&input).map_err(|cause| PlaybackError::IllegalInput { number, cause })?;
        self.inputs.push(json.into());
        self.timeline.add_frame(&self.latest, screen_time, &self.notes);
        self.checkpoints.offer(frame + 1, &self.latest);
        Ok(())
    }

    /// Calls `visit` with each frame of a chunk: its number, its state and the input after it.
    fn visit_chunk(
        &mut self,
        chunk: usize,
        mut visit: impl FnMut(&Self, usize, &G::Rules, Option<&InputOf<G>>),
    ) {
        let first = chunk.saturating_mul(CHUNK);
        let end = first.saturating_add(CHUNK).min(self.frame_count());
        let Some((start, mut state)) = self.checkpoints.nearest(first) else { return };
        for frame in start..end {
            let input = self.input_after(frame);
            if frame == first {
                self.checkpoints.bookmark(frame, state.clone());
            }
            if frame >= first {
                visit(self, frame, &state, input.as_ref());
            }
            if let Some(input) = &input {
                state.apply(input).expect("the input was played before");
            }
        }
    }

    fn input_after(&self, frame: usize) -> Option<InputOf<G>> {
        let json = self.inputs.get(frame)?;
        Some(serde_json::from_str(json).expect("the input was read before"))
    }

    fn ending(&self) -> MatchEnding {
        MatchEnding {
            players: self.result.as_ref().map(RankedPlayer::list),
            advantage: self.advantage().map(str::to_owned),
        }
    }

    /// What put the winner ahead, if there is a single winner.
    fn advantage(&self) -> Option<&'static str> {
        let placings = self.latest.placings();
        let mut seats: Vec<usize> = (0..placings.len()).collect();
        seats.sort_by_key(|&seat| placings[seat].rank);
        let [winner, runner_up, ..] = seats[..] else { return None };
        if placings[winner].rank == placings[runner_up].rank {
            return None;
        }
        Some(self.latest.advantage(winner, runner_up))
    }
}

impl<G: Game> Playback for GamePlayback<G> {
    fn push(&mut self, event: MatchEvent) -> Result<(), PlaybackError> {
        match event {
            MatchEvent::Input(json) => self.play(json)?,
            MatchEvent::Notes(more) => {
                let notes = self.notes.get_mut(more.seat).ok_or(PlaybackError::UnknownSeat)?;
                notes.add(*more);
            }
            MatchEvent::Name(seat, name) => self.names[seat] = name,
            MatchEvent::End(result) => {
                self.names = result.players.iter().map(|player| player.name.clone()).collect();
                self.result = Some(*result);
            }
        }
        Ok(())
    }

    fn close(&mut self) {
        self.is_closed = true;
    }

    fn frame_count(&self) -> usize {
        self.inputs.len() + 1
    }

    fn names(&self) -> &[String] {
        &self.names
    }

    fn header(&self) -> &PlaybackHeader {
        &self.header
    }

    fn timeline(&self, cursor: TimelineCursor) -> TimelineUpdate {
        let mut update = self.timeline.since(cursor, &self.names);
        if self.is_closed && !update.has_more {
            update.ending = Some(self.ending());
        }
        update
    }

    fn frames(&mut self, chunk: usize) -> Vec<Frame> {
        let mut frames = Vec::new();
        self.visit_chunk(chunk, |_, _, state, _| {
            let placings = state.placings();
            frames.push(Frame {
                ranks: placings.iter().map(|placing| placing.rank).collect(),
                scores: placings.iter().map(|placing| placing.score as i64).collect(),
                scene: to_json(&state.scene()),
            });
        });
        frames
    }

    fn exchanges(&mut self, seat: usize, chunk: usize) -> Vec<FrameExchange> {
        let mut exchanges = Vec::new();
        if seat >= self.notes.len() {
            return exchanges;
        }
        self.visit_chunk(chunk, |playback, frame, state, input| {
            let exchange = input.and_then(|input| G::exchange(state, input, seat));
            let is_last = input.is_none();
            exchanges.extend(playback.notes[seat].describe(frame, exchange, is_last));
        });
        exchanges
    }
}

fn to_json(scene: &impl Serialize) -> Box<RawValue> {
    to_raw_value(scene).expect("a scene can be written as JSON")
}
