//! Plays a match's inputs again, and answers the viewer's questions about it.

use botyard_core::live::{MatchEvent, MatchHeader};
use botyard_core::{Audience, InputError, MatchResult};
use botyard_referee::{Game, ReplayStart, Replayer};

use super::error::PlaybackError;
use super::history::History;
use super::messages::{MatchEnding, PackedExchange, PackedFrame, PlaybackHeader, TimelineUpdate};
use super::notes::{FrameNotes, LastFrame};
use super::packing::{ExchangePacker, FramePacker, PlayedFrame};
use super::timeline::{Timeline, TimelineCursor};

/// Frames are fetched this many at a time.
pub const CHUNK: usize = 64;

/// A function that is shown frames.
type Visit<'a> = &'a mut dyn FnMut(PlayedFrame<'_>);

/// A match of any game, which can be watched while it grows.
pub struct Playback {
    header: PlaybackHeader,
    names: Vec<String>,
    latest: Box<dyn Replayer>,
    input_count: usize,
    /// `None` if no frame will be asked for again.
    history: Option<History>,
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
        Self::start_for(game, header, None)
    }

    /// The same, but it shows only what an audience may see of each input, if there is one.
    pub(crate) fn start_for(
        game: &Game,
        header: MatchHeader,
        audience: Option<Audience>,
    ) -> Result<Self, InputError> {
        let players = header.names.len();
        game.info.check_players(players)?;
        let ReplayStart { replayer, static_scene } = game.referee.replayer(&header, audience)?;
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
            input_count: 0,
            history: Some(History::new(replayer.clone(), CHUNK)),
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

    /// Makes it keep nothing for later chunks, for a caller that takes each frame as it is played.
    pub(crate) fn without_history(self) -> Self {
        Self { history: None, ..self }
    }

    fn play(&mut self, json: String, visit: Visit<'_>) -> Result<(), PlaybackError> {
        let frame = self.input_count;
        let number = frame + 1;
        let read = self.latest.read_input(&json);
        read.map_err(|cause| PlaybackError::UnreadableInput { number, cause })?;
        let screen_time = self.latest.screen_time();
        for (seat, notes) in self.notes.iter_mut().enumerate() {
            if self.latest.asks(seat) {
                notes.record_request(frame);
            }
        }
        visit(self.latest_frame(false));
        self.latest.apply_input().map_err(|cause| PlaybackError::IllegalInput { number, cause })?;
        self.input_count += 1;
        self.timeline.add_frame(&*self.latest, screen_time, &self.notes);
        if let Some(history) = &mut self.history {
            history.add(&json, &*self.latest);
        }
        Ok(())
    }

    fn latest_frame(&mut self, is_last: bool) -> PlayedFrame<'_> {
        let number = self.input_count;
        PlayedFrame { number, is_last, replayer: &mut *self.latest, notes: &self.notes }
    }

    /// Plays a chunk again, as far as the match has come, and shows `visit` each of its frames.
    fn visit_chunk(&mut self, chunk: usize, visit: Visit<'_>) {
        let first = chunk.saturating_mul(CHUNK);
        let end = first.saturating_add(CHUNK).min(self.frame_count());
        let Some(history) = &mut self.history else { return };
        history.play_again(first..end, |number, replayer| {
            let is_last = number == self.input_count;
            visit(PlayedFrame { number, is_last, replayer, notes: &self.notes });
        });
    }

    /// Adds the next event of the match.
    pub fn push(&mut self, event: MatchEvent) -> Result<(), PlaybackError> {
        self.push_visiting(event, &mut |_| ())
    }

    /// Adds the next event, and shows `visit` the frame that an input or the result follows.
    pub(crate) fn push_visiting(
        &mut self,
        event: MatchEvent,
        visit: Visit<'_>,
    ) -> Result<(), PlaybackError> {
        self.revision += 1;
        match event {
            MatchEvent::Input(json) => self.play(json, visit)?,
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
                visit(self.latest_frame(true));
            }
        }
        Ok(())
    }

    /// Says that no more events will come, whether or not the match has ended.
    pub fn close(&mut self) {
        if let Some(history) = &mut self.history {
            history.close();
        }
        self.is_closed = true;
    }

    /// About how many bytes it takes.
    pub fn memory_bytes(&self) -> usize {
        let notes: usize = self.notes.iter().map(FrameNotes::memory_bytes).sum();
        let history = self.history.as_ref().map_or(0, History::memory_bytes);
        let state = self.latest.state().bytes_of_a_copy();
        let header = self.header.static_scene.get().len();
        header + history + state + notes + self.timeline.memory_bytes()
    }

    pub fn frame_count(&self) -> usize {
        self.input_count + 1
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
    pub fn each_frame(&mut self, chunk: usize, mut take: impl FnMut(PackedFrame)) {
        let mut packer = FramePacker::default();
        self.visit_chunk(chunk, &mut |mut frame| take(packer.pack(&mut frame)));
    }

    /// Gives `take` what one seat was sent, replied, logged and drew in the frames of a chunk.
    pub fn each_exchange(
        &mut self,
        seat: usize,
        chunk: usize,
        mut take: impl FnMut(PackedExchange),
    ) {
        if seat >= self.notes.len() {
            return;
        }
        let last_frame = self.input_count;
        let mut packer = ExchangePacker::default();
        self.visit_chunk(chunk, &mut |frame| {
            if let Some(exchange) = packer.pack(&frame, seat) {
                take(exchange);
            }
        });
        if chunk == last_frame / CHUNK
            && let Some(exchange) = self.last_exchange(seat)
        {
            take(exchange);
        }
    }

    /// What there is to show of a seat in the latest frame.
    pub(crate) fn last_exchange(&self, seat: usize) -> Option<PackedExchange> {
        let is_end = self.is_closed || self.latest.state().is_over();
        let step = format!("{} {}", self.header.step_name, self.latest.step());
        let title = if is_end { "end".to_owned() } else { step };
        let last = LastFrame { title, view: self.latest.view(seat), is_end };
        let exchange = self.notes[seat].describe_last(self.input_count, last)?;
        Some(PackedExchange { seat, exchange, packed_request: None, new_texts: Vec::new() })
    }
}

#[cfg(test)]
impl Playback {
    pub fn frames(&mut self, chunk: usize) -> Vec<PackedFrame> {
        let mut frames = Vec::new();
        self.each_frame(chunk, |frame| frames.push(frame));
        frames
    }

    pub fn exchanges(&mut self, seat: usize, chunk: usize) -> Vec<super::messages::FrameExchange> {
        let mut exchanges = Vec::new();
        self.each_exchange(seat, chunk, |packed| exchanges.push(packed.exchange));
        exchanges
    }
}
