//! The little that the viewer needs of every frame at once, for its scrub bar and its charts.

use botyard_core::replay::ReplyErrorKind;
use botyard_referee::{MarkKind, Render};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Notes;

/// So that the first frames of a long match do not wait for the rest.
const MOST_AT_ONCE: usize = 20_000;

/// How much of each list the viewer has.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct TimelineCursor {
    pub frames: usize,
    pub rows: usize,
    pub marks: usize,
}

/// How things stood at the end of a step, for each seat.
#[derive(Serialize)]
struct Row {
    frame: usize,
    scores: Vec<u64>,
    gauges: Vec<i64>,
    /// The slowest reply of the step.
    micros: Vec<Option<u32>>,
}

pub struct Timeline {
    /// For each frame: when it is on screen at normal speed, and its step.
    frames: Vec<(u64, u32)>,
    rows: Vec<Row>,
    /// Each with its frame and its seat.
    marks: Vec<(usize, MarkKind, usize)>,
    slowest: Vec<Option<u32>>,
}

impl Timeline {
    pub fn new(start: &impl Render, seats: usize) -> Self {
        let mut timeline = Self {
            frames: vec![(0, 0)],
            rows: Vec::new(),
            marks: Vec::new(),
            slowest: vec![None; seats],
        };
        timeline.add_row(start);
        timeline
    }

    pub fn add(&mut self, state: &impl Render, screen_time: u32, notes: &[Notes]) {
        let (before, (time, step)) = (self.frames.len() - 1, self.frames[self.frames.len() - 1]);
        for (seat, notes) in notes.iter().enumerate() {
            self.slowest[seat] = self.slowest[seat].max(notes.reply_micros(before));
            if let Some(incident) = notes.incidents(before).first() {
                self.marks.push((
                    before,
                    if incident.mishap == ReplyErrorKind::Late {
                        MarkKind::Timeout
                    } else {
                        MarkKind::Error
                    },
                    seat,
                ));
            }
        }
        self.frames.push((time + u64::from(screen_time), state.steps()));
        self.marks.extend(state.marks().into_iter().map(|(kind, seat)| (before + 1, kind, seat)));
        if state.steps() != step || state.end().is_some() {
            self.add_row(state);
        }
    }

    fn add_row(&mut self, state: &impl Render) {
        self.rows.push(Row {
            frame: self.frames.len() - 1,
            scores: state.placings().iter().map(|standing| standing.score).collect(),
            gauges: (0..self.slowest.len()).map(|seat| state.secondary_metric(seat)).collect(),
            micros: self.slowest.iter_mut().map(Option::take).collect(),
        });
    }

    pub fn since(&self, known: TimelineCursor) -> Value {
        let end = known.frames.saturating_add(MOST_AT_ONCE).min(self.frames.len());
        let rows = self.rows.iter().skip(known.rows).take_while(|row| row.frame < end);
        let marks = self.marks.iter().skip(known.marks).take_while(|(frame, ..)| *frame < end);
        json!({
            "frames": self.frames.get(known.frames..end).unwrap_or_default(),
            "rows": Vec::from_iter(rows),
            "marks": Vec::from_iter(marks),
            "hasMore": end < self.frames.len(),
        })
    }
}
