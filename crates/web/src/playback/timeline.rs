//! The little that the viewer needs of every frame at once, for its scrub bar and its charts.

use botyard_core::replay::ReplyErrorKind;
use botyard_core::{AnyRender, MarkKind};
use serde::Deserialize;

use super::messages::{ChartRow, FrameTime, TimelineMark, TimelineUpdate};
use super::notes::FrameNotes;

/// An update is cut off here, so that the first frames of a long match do not wait for the rest.
const MAX_FRAMES_PER_UPDATE: usize = 20_000;

/// How many items of each of a timeline's lists the viewer already has.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct TimelineCursor {
    pub frames: usize,
    pub rows: usize,
    pub marks: usize,
}

impl TimelineCursor {
    /// Moves the cursor past an update.
    pub fn advance(&mut self, update: &TimelineUpdate) {
        self.frames += update.frames.len();
        self.rows += update.rows.len();
        self.marks += update.marks.len();
    }
}

/// The times of all frames so far, the rows of the charts, and the marks on the scrub bar.
pub struct Timeline {
    frames: Vec<FrameTime>,
    rows: Vec<ChartRow>,
    marks: Vec<TimelineMark>,
    /// The time of each seat's slowest reply since the latest row.
    slowest_micros: Vec<Option<u32>>,
}

impl Timeline {
    pub fn new(start: &dyn AnyRender, seats: usize) -> Self {
        let mut timeline = Self {
            frames: vec![FrameTime(0, 0)],
            rows: Vec::new(),
            marks: Vec::new(),
            slowest_micros: vec![None; seats],
        };
        timeline.add_row(start);
        timeline
    }

    /// Adds the frame of `state`, which appears `screen_time` milliseconds after the one before.
    pub fn add_frame(&mut self, state: &dyn AnyRender, screen_time: u32, notes: &[FrameNotes]) {
        let frame = self.frames.len();
        let FrameTime(previous_time, previous_step) = self.frames[frame - 1];
        self.add_replies(frame - 1, notes);
        self.frames.push(FrameTime(previous_time + u64::from(screen_time), state.step_count()));
        for mark in state.latest_marks() {
            self.marks.push(TimelineMark(frame, mark.kind, mark.seat));
        }
        if state.step_count() != previous_step || state.is_over() {
            self.add_row(state);
        }
    }

    fn add_replies(&mut self, frame: usize, notes: &[FrameNotes]) {
        for (seat, notes) in notes.iter().enumerate() {
            self.slowest_micros[seat] = self.slowest_micros[seat].max(notes.reply_micros(frame));
            if let Some(error) = notes.reply_errors(frame).first() {
                let is_late = error.kind == ReplyErrorKind::Late;
                let kind = if is_late { MarkKind::Timeout } else { MarkKind::Error };
                self.marks.push(TimelineMark(frame, kind, seat));
            }
        }
    }

    fn add_row(&mut self, state: &dyn AnyRender) {
        let seats = 0..self.slowest_micros.len();
        self.rows.push(ChartRow {
            frame: self.frames.len() - 1,
            scores: state.current_ranking().scores,
            secondary_metrics: seats.map(|seat| state.secondary_metric_of(seat)).collect(),
            reply_micros: self.slowest_micros.iter_mut().map(Option::take).collect(),
        });
    }

    /// What comes after the cursor. The caller adds the ending.
    pub fn since(&self, cursor: TimelineCursor, names: &[String]) -> TimelineUpdate {
        let end = cursor.frames.saturating_add(MAX_FRAMES_PER_UPDATE).min(self.frames.len());
        let rows = self.rows.iter().skip(cursor.rows);
        let marks = self.marks.iter().skip(cursor.marks);
        TimelineUpdate {
            frames: self.frames.get(cursor.frames..end).unwrap_or_default().to_vec(),
            rows: rows.take_while(|row| row.frame < end).cloned().collect(),
            marks: marks.take_while(|TimelineMark(frame, ..)| *frame < end).copied().collect(),
            has_more: end < self.frames.len(),
            names: names.to_vec(),
            ending: None,
        }
    }
}
