//! One seat's notes, looked up by frame. Frame N goes with input N + 1.

use std::ops::RangeInclusive;

use botyard_core::draw;
use botyard_core::replay::{ReplyError, SeatNotes};
use botyard_core::text::printable;
use botyard_referee::Exchange;

use super::messages::FrameExchange;

/// One seat's reply times, reply errors and log, which can be looked up by frame.
#[derive(Default)]
pub struct FrameNotes {
    notes: SeatNotes,
    /// The frames in which the seat was sent something, one for each of its reply times.
    request_frames: Vec<usize>,
}

impl FrameNotes {
    pub fn add(&mut self, more: SeatNotes) {
        self.notes.reply_micros.extend(more.reply_micros);
        self.notes.reply_errors.extend(more.reply_errors);
        self.notes.log.extend(more.log);
    }

    pub fn memory_bytes(&self) -> usize {
        let SeatNotes { reply_micros, reply_errors, log, .. } = &self.notes;
        let texts = log.iter().map(|entry| entry.text.len());
        let quotes = reply_errors
            .iter()
            .map(|error| error.problem.len() + error.reply.as_ref().map_or(0, String::len));
        let lists = allocated_bytes(reply_micros)
            + allocated_bytes(reply_errors)
            + allocated_bytes(log)
            + allocated_bytes(&self.request_frames);
        lists + texts.chain(quotes).sum::<usize>()
    }

    /// Records that the seat was sent something in this frame, so the next reply time is its own.
    pub fn record_request(&mut self, frame: usize) {
        self.request_frames.push(frame);
    }

    pub fn reply_micros(&self, frame: usize) -> Option<u32> {
        let request = self.request_frames.binary_search(&frame).ok()?;
        self.notes.reply_micros.get(request).copied()
    }

    pub fn reply_errors(&self, frame: usize) -> &[ReplyError] {
        within(&self.notes.reply_errors, inputs_of(frame, false), |error| error.input)
    }

    /// All that the viewer shows of this seat in a frame, or `None` if there is nothing to show.
    pub fn describe(
        &self,
        frame: usize,
        exchange: Option<Exchange>,
        is_last: bool,
    ) -> Option<FrameExchange> {
        let entries = within(&self.notes.log, inputs_of(frame, is_last), |entry| entry.input);
        let errors = self.reply_errors(frame);
        if exchange.is_none() && entries.is_empty() && errors.is_empty() {
            return None;
        }
        let logged: String = entries.iter().map(|entry| &*entry.text).collect();
        let (log, drawings) = draw::split(&logged);
        let mut described = FrameExchange {
            frame,
            title: None,
            request: None,
            reply: None,
            reply_micros: self.reply_micros(frame),
            problems: errors.iter().map(|error| printable(&error.problem).into_owned()).collect(),
            log,
            drawings,
        };
        if let Some(exchange) = exchange {
            described.title = Some(exchange.title);
            described.request = Some(exchange.request.body);
            described.reply = exchange.reply;
        }
        if let Some(refused) = errors.iter().find_map(|error| error.reply.as_deref()) {
            described.reply = Some(printable(refused).into_owned());
        }
        Some(described)
    }
}

/// The bytes that a list has taken for its items, without what they point to.
pub fn allocated_bytes<T>(list: &Vec<T>) -> usize {
    list.capacity() * size_of::<T>()
}

/// The items that belong to these inputs, from a list that is sorted by input.
fn within<T>(sorted: &[T], inputs: RangeInclusive<u32>, input_of: fn(&T) -> u32) -> &[T] {
    let start = sorted.partition_point(|item| input_of(item) < *inputs.start());
    let rest = &sorted[start..];
    let length = rest.partition_point(|item| input_of(item) <= *inputs.end());
    &rest[..length]
}

/// The inputs whose notes a frame shows. The first frame also shows what came before the first
/// input, and the last frame what came after the last.
fn inputs_of(frame: usize, is_last: bool) -> RangeInclusive<u32> {
    let own = frame as u32 + 1;
    let first = if frame == 0 { 0 } else { own };
    let last = if is_last { u32::MAX } else { own };
    first..=last
}
