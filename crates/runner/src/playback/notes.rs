//! One seat's notes, by frame. Frame N goes with input N + 1.

use std::ops::RangeInclusive;

use botyard_core::draw;
use botyard_core::replay::{ReplyError, SeatNotes};
use botyard_core::text::printable;
use botyard_referee::Exchange;
use serde_json::{Value, json};

#[derive(Default)]
pub struct Notes {
    kept: SeatNotes,
    /// The frames in which it was sent something, one for each of its reply times.
    pub asked_in: Vec<usize>,
}

fn within<T>(sorted: &[T], inputs: RangeInclusive<u32>, input: fn(&T) -> u32) -> &[T] {
    let from = sorted.partition_point(|it| input(it) < *inputs.start());
    &sorted[from..][..sorted[from..].partition_point(|it| input(it) <= *inputs.end())]
}

/// What came before the first input goes with the first frame, and what came after the last with the last.
fn inputs_of(frame: usize, is_last: bool) -> RangeInclusive<u32> {
    let own = frame as u32 + 1;
    (if frame == 0 { 0 } else { own })..=(if is_last { u32::MAX } else { own })
}

impl Notes {
    pub fn add(&mut self, more: SeatNotes) {
        self.kept.reply_micros.extend(more.reply_micros);
        self.kept.incidents.extend(more.incidents);
        self.kept.log.extend(more.log);
    }

    pub fn reply_micros(&self, frame: usize) -> Option<u32> {
        self.kept.reply_micros.get(self.asked_in.binary_search(&frame).ok()?).copied()
    }

    pub fn incidents(&self, frame: usize) -> &[ReplyError] {
        within(&self.kept.incidents, inputs_of(frame, false), |incident| incident.input)
    }

    /// `None` if there is nothing to show.
    pub fn of_frame(
        &self,
        frame: usize,
        exchange: Option<Exchange>,
        is_last: bool,
    ) -> Option<Value> {
        let entries = within(&self.kept.log, inputs_of(frame, is_last), |entry| entry.input);
        let (log, drawings) =
            draw::split(&String::from_iter(entries.iter().map(|entry| &*entry.text)));
        let incidents = self.incidents(frame);
        let refused = incidents.iter().find_map(|incident| incident.reply.as_deref());
        let title = exchange.as_ref().map(|it| it.title.clone());
        let (request, reply) = exchange.map(|it| (it.request, it.reply)).unzip();
        (request.is_some() || !entries.is_empty() || !incidents.is_empty()).then(|| json!({
            "frame": frame,
                "title": title,
            "request": request,
            "reply": refused.map(|bytes| printable(bytes).into_owned()).or(reply.flatten()),
            "micros": self.reply_micros(frame),
            "problems": Vec::from_iter(incidents.iter().map(|incident| printable(&incident.problem))),
            "log": log,
            "drawings": drawings,
        }))
    }
}
