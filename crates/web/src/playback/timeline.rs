//! The little that the viewer needs of every frame at once, for its scrub bar and its charts.

use botyard_core::replay::ReplyErrorKind;
use botyard_core::{AnyRender, MarkKind};
use botyard_referee::Replayer;
use serde::Deserialize;

use super::messages::{ChartRow, FrameTime, TimelineMark, TimelineUpdate};
use super::notes::{FrameNotes, allocated_bytes};

/// The first update is short, so that the first frame of a long match does not wait for the rest.
const MAX_FRAMES_IN_FIRST_UPDATE: usize = 4000;
const MAX_FRAMES_PER_UPDATE: usize = 20_000;

/// How many items of each of a timeline's lists the viewer already has.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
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
    /// The frame of each row of the charts.
    row_frames: Vec<usize>,
    /// For each row, a cell for each seat. As one list, a long match's take a third of the room.
    cells: Vec<ChartCell>,
    marks: Vec<TimelineMark>,
    /// The time of each seat's slowest reply since the latest row.
    slowest_micros: Vec<Option<u32>>,
}

/// What the charts show for one seat at the end of one step.
struct ChartCell {
    score: i64,
    secondary_metric: i64,
    reply_micros: Option<u32>,
}

impl Timeline {
    pub fn new(start: &dyn Replayer, seats: usize) -> Self {
        let mut timeline = Self {
            frames: vec![FrameTime(0, start.step())],
            row_frames: Vec::new(),
            cells: Vec::new(),
            marks: Vec::new(),
            slowest_micros: vec![None; seats],
        };
        timeline.add_row(start.state());
        timeline
    }

    /// Adds the frame of `latest`, which appears `screen_time` milliseconds after the one before.
    pub fn add_frame(&mut self, latest: &dyn Replayer, screen_time: u32, notes: &[FrameNotes]) {
        let state = latest.state();
        let frame = self.frames.len();
        let FrameTime(previous_time, previous_step) = self.frames[frame - 1];
        self.add_replies(frame - 1, notes);
        self.frames.push(FrameTime(previous_time + u64::from(screen_time), latest.step()));
        let marked_frame = if state.is_real_time() { frame } else { frame - 1 };
        for mark in state.latest_marks() {
            self.marks.push(TimelineMark(marked_frame, mark.kind, mark.seat));
        }
        if latest.step() != previous_step || state.is_over() {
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
        self.row_frames.push(self.frames.len() - 1);
        let scores = state.current_ranking().scores;
        for (seat, slowest_micros) in self.slowest_micros.iter_mut().enumerate() {
            self.cells.push(ChartCell {
                score: scores.get(seat).copied().unwrap_or_default(),
                secondary_metric: state.secondary_metric_of(seat),
                reply_micros: slowest_micros.take(),
            });
        }
    }

    fn row(&self, index: usize) -> ChartRow {
        let seats = self.slowest_micros.len();
        let cells = self.cells[index * seats..][..seats].iter();
        ChartRow {
            frame: self.row_frames[index],
            scores: cells.clone().map(|cell| cell.score).collect(),
            secondary_metrics: cells.clone().map(|cell| cell.secondary_metric).collect(),
            reply_micros: cells.map(|cell| cell.reply_micros).collect(),
        }
    }

    pub fn memory_bytes(&self) -> usize {
        let rows = allocated_bytes(&self.row_frames) + allocated_bytes(&self.cells);
        rows + allocated_bytes(&self.frames) + allocated_bytes(&self.marks)
    }

    /// What comes after the cursor. The caller adds what is not the timeline's own.
    pub fn since(&self, cursor: TimelineCursor) -> TimelineUpdate {
        // A client may send any cursor, so the list that is furthest behind sets the end.
        let next_row = self.row_frames.get(cursor.rows).copied();
        let next_mark = self.marks.get(cursor.marks).map(|&TimelineMark(frame, ..)| frame);
        let start = next_row.into_iter().chain(next_mark).fold(cursor.frames, usize::min);
        let most = if start == 0 { MAX_FRAMES_IN_FIRST_UPDATE } else { MAX_FRAMES_PER_UPDATE };
        let end = start.saturating_add(most).min(self.frames.len());
        let rows = cursor.rows..self.row_frames.partition_point(|&frame| frame < end);
        let marks = self.marks.iter().skip(cursor.marks);
        TimelineUpdate {
            frames: self.frames.get(cursor.frames..end).unwrap_or_default().to_vec(),
            rows: rows.map(|index| self.row(index)).collect(),
            marks: marks.take_while(|TimelineMark(frame, ..)| *frame < end).copied().collect(),
            has_more: end < self.frames.len(),
            ..TimelineUpdate::default()
        }
    }
}
