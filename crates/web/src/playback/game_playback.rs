//! Plays a match's inputs again, and answers the viewer's questions about it.

use botyard_core::live::{MatchEvent, MatchHeader};
use botyard_core::{InputError, MatchResult};
use botyard_referee::{Game, ReplayStart, Replayer};

use super::checkpoints::Checkpoints;
use super::error::PlaybackError;
use super::inputs::Inputs;
use super::messages::{Frame, FrameExchange, MatchEnding, PlaybackHeader, TimelineUpdate};
use super::notes::{FrameNotes, LastFrame};
use super::timeline::{Timeline, TimelineCursor};

/// Frames are fetched this many at a time.
pub const CHUNK: usize = 64;

/// A match of any game, which can be watched while it grows.
pub struct Playback {
    header: PlaybackHeader,
    names: Vec<String>,
    latest: Box<dyn Replayer>,
    inputs: Inputs,
    checkpoints: Checkpoints,
    /// Each seat's notes.
    notes: Vec<FrameNotes>,
    timeline: Timeline,
    result: Option<MatchResult>,
    is_closed: bool,
    /// How many events have come.
    revision: usize,
}

impl Playback {
    /// A playback of the first frame alone. It fails if the rules refuse the header.
    pub fn start(game: &Game, header: MatchHeader) -> Result<Self, InputError> {
        let players = header.names.len();
        game.info.check_players(players)?;
        let ReplayStart { replayer, static_scene } = game.referee.replayer(&header)?;
        Ok(Self {
            header: PlaybackHeader {
                game: game.info.name.to_owned(),
                seed: header.seed.0.to_string(),
                step_name: game.rules.step_name().to_owned(),
                goal: replayer.state().goal_in_words().to_owned(),
                score_title: replayer.state().title_of_scores().to_owned(),
                secondary_metric_title: game.viewer.secondary_metric_title.map(str::to_owned),
                is_live: false,
                chunk_size: CHUNK,
                static_scene,
            },
            names: header.names,
            inputs: Inputs::default(),
            checkpoints: Checkpoints::new(replayer.clone(), CHUNK),
            notes: (0..players).map(|_| FrameNotes::default()).collect(),
            timeline: Timeline::new(&*replayer, players),
            latest: replayer,
            result: None,
            is_closed: false,
            revision: 0,
        })
    }

    /// Says that the match is being played, and is no replay.
    pub fn set_live(&mut self) {
        self.header.is_live = true;
    }

    fn play(&mut self, json: String) -> Result<(), PlaybackError> {
        let frame = self.inputs.count();
        let number = frame + 1;
        let read = self.latest.read_input(&json);
        read.map_err(|cause| PlaybackError::UnreadableInput { number, cause })?;
        let screen_time = self.latest.screen_time();
        for (seat, notes) in self.notes.iter_mut().enumerate() {
            if self.latest.asks(seat) {
                notes.record_request(frame);
            }
        }
        self.latest.apply_input().map_err(|cause| PlaybackError::IllegalInput { number, cause })?;
        self.inputs.push(&json);
        self.timeline.add_frame(&*self.latest, screen_time, &self.notes);
        self.checkpoints.offer(frame + 1, &*self.latest);
        Ok(())
    }

    /// Calls `visit` with each frame of a chunk: its number, and its state with the input after it.
    fn visit_chunk(
        &mut self,
        chunk: usize,
        mut visit: impl FnMut(&[FrameNotes], usize, &dyn Replayer),
    ) {
        let first = chunk.saturating_mul(CHUNK);
        let end = first.saturating_add(CHUNK).min(self.frame_count());
        if first >= end {
            return;
        }
        let (start, mut replayer) = self.checkpoints.nearest(first);
        let mut inputs = self.inputs.starting_at(start);
        for frame in start..end {
            if frame == first {
                self.checkpoints.bookmark(frame, &*replayer);
            }
            if let Some(json) = inputs.next() {
                replayer.read_input(&json).expect("the input was read before");
            }
            if frame >= first {
                visit(&self.notes, frame, &*replayer);
            }
            replayer.apply_input().expect("the input was played before");
        }
    }

    /// Adds the next event of the match.
    pub fn push(&mut self, event: MatchEvent) -> Result<(), PlaybackError> {
        self.revision += 1;
        match event {
            MatchEvent::Input(json) => self.play(json)?,
            MatchEvent::Notes(more) => {
                let notes = self.notes.get_mut(more.seat).ok_or(PlaybackError::UnknownSeat)?;
                notes.add(*more);
            }
            MatchEvent::Progress(progress) => {
                let notes = self.notes.get_mut(progress.seat).ok_or(PlaybackError::UnknownSeat)?;
                notes.progress = *progress;
            }
            MatchEvent::Name(seat, name) => self.names[seat] = name,
            MatchEvent::End(mut result) => {
                // A stored result may lack what decided it.
                result.explain(self.latest.state().current_ranking());
                self.names = result.players.iter().map(|player| player.name.clone()).collect();
                self.result = Some(*result);
            }
        }
        Ok(())
    }

    /// Says that no more events will come, whether or not the match has ended.
    pub fn close(&mut self) {
        self.inputs.compress_tail();
        self.is_closed = true;
    }

    /// About how many bytes it takes.
    pub fn memory_bytes(&self) -> usize {
        let notes: usize = self.notes.iter().map(FrameNotes::memory_bytes).sum();
        let states = self.checkpoints.memory_bytes() + self.latest.state().bytes_of_a_copy();
        let header = self.header.static_scene.get().len();
        header + states + notes + self.inputs.memory_bytes() + self.timeline.memory_bytes()
    }

    pub fn frame_count(&self) -> usize {
        self.inputs.count() + 1
    }

    /// Each seat's name.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Shows the seats under other names.
    pub fn rename(&mut self, names: Vec<String>) {
        let players = self.result.iter_mut().flat_map(|result| &mut result.players);
        for (player, name) in players.zip(&names) {
            player.name.clone_from(name);
        }
        self.names = names;
    }

    pub fn header(&self) -> &PlaybackHeader {
        &self.header
    }

    /// The part of the timeline that comes after the cursor.
    pub fn timeline(&self, cursor: TimelineCursor) -> TimelineUpdate {
        let log_gaps = self.notes.iter().map(|notes| notes.log_gap(self.header.is_live));
        let mut update = TimelineUpdate {
            names: self.names.clone(),
            log_gaps: log_gaps.collect(),
            revision: self.revision,
            ..self.timeline.since(cursor)
        };
        if self.is_closed && !update.has_more {
            update.ending = Some(MatchEnding::new(self.result.as_ref()));
        }
        update
    }

    /// Gives `take` the frames of a chunk, as far as they have been played.
    pub fn each_frame(&mut self, chunk: usize, mut take: impl FnMut(Frame)) {
        self.visit_chunk(chunk, |_, _, replayer| {
            let ranking = replayer.state().current_ranking();
            take(Frame {
                ranks: ranking.ranks(),
                scores: ranking.scores,
                scene: replayer.state().scene_json(),
            });
        });
    }

    /// Gives `take` what one seat was sent, replied, logged and drew in the frames of a chunk.
    pub fn each_exchange(
        &mut self,
        seat: usize,
        chunk: usize,
        mut take: impl FnMut(FrameExchange),
    ) {
        if seat >= self.notes.len() {
            return;
        }
        let last_frame = self.inputs.count();
        self.visit_chunk(chunk, |notes, frame, replayer| {
            if frame < last_frame
                && let Some(described) = notes[seat].describe(frame, replayer.exchange(seat))
            {
                take(described);
            }
        });
        if chunk == last_frame / CHUNK
            && let Some(described) = self.last_exchange(seat)
        {
            take(described);
        }
    }

    /// What there is to show of a seat in the latest frame.
    fn last_exchange(&self, seat: usize) -> Option<FrameExchange> {
        let is_end = self.is_closed || self.latest.state().is_over();
        let step = format!("{} {}", self.header.step_name, self.latest.step());
        let title = if is_end { "end".to_owned() } else { step };
        let last = LastFrame { title, view: self.latest.view(seat), is_end };
        self.notes[seat].describe_last(self.inputs.count(), last)
    }
}

#[cfg(test)]
impl Playback {
    pub fn frames(&mut self, chunk: usize) -> Vec<Frame> {
        let mut frames = Vec::new();
        self.each_frame(chunk, |frame| frames.push(frame));
        frames
    }

    pub fn exchanges(&mut self, seat: usize, chunk: usize) -> Vec<FrameExchange> {
        let mut exchanges = Vec::new();
        self.each_exchange(seat, chunk, |exchange| exchanges.push(exchange));
        exchanges
    }
}
