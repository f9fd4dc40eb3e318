//! One seat's notes, looked up by frame. Frame N goes with input N + 1.

use std::ops::RangeInclusive;

use botyard_core::draw;
use botyard_core::live::SeatProgress;
use botyard_core::replay::{ReplyError, SeatNotes};
use botyard_core::text::printable;
use botyard_referee::Exchange;

use super::messages::{FrameExchange, LogGap};

/// One seat's replies, reply times, reply errors and log, which can be looked up by frame.
#[derive(Default)]
pub struct FrameNotes {
    notes: SeatNotes,
    /// Whether any notes have come. A replay has none on a seat that is private.
    has_notes: bool,
    /// Whether the bot never came up, and so was sent nothing.
    pub has_failed_to_start: bool,
    /// In a live match, what is known of the latest request.
    pub progress: SeatProgress,
    /// The frames in which the seat was sent something, one for each of its reply times.
    request_frames: Vec<usize>,
}

/// The latest frame of a match, which no input follows.
pub struct LastFrame {
    /// When it is, in the game's words.
    pub title: String,
    /// See [`FrameExchange::view`].
    pub view: Option<String>,
    /// Whether no more frames will come.
    pub is_end: bool,
}

impl FrameNotes {
    pub fn add(&mut self, more: SeatNotes) {
        self.has_notes = true;
        // Only a seat's first notes name its bot, and say how it is reached.
        self.has_failed_to_start |= !more.bot.is_empty() && more.transport.is_none();
        self.notes.reply_micros.extend(more.reply_micros);
        self.notes.reply_errors.extend(more.reply_errors);
        self.notes.log.extend(more.log);
        self.notes.replies.extend(more.replies);
        self.notes.final_message = more.final_message;
    }

    pub fn memory_bytes(&self) -> usize {
        let SeatNotes { reply_micros, reply_errors, log, replies, .. } = &self.notes;
        let texts = log.iter().map(|entry| entry.text.len());
        let texts = texts.chain(replies.iter().map(|reply| reply.1.len()));
        let quotes = reply_errors
            .iter()
            .map(|error| error.problem.len() + error.reply.as_ref().map_or(0, String::len));
        let lists = allocated_bytes(reply_micros)
            + allocated_bytes(reply_errors)
            + allocated_bytes(log)
            + allocated_bytes(replies)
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
        within(&self.notes.reply_errors, inputs_of(frame), |error| error.input)
    }

    /// Where the log is not known. The notes of a live match may still come.
    pub fn log_gap(&self, is_live: bool) -> Option<LogGap> {
        if !self.has_notes && !is_live {
            return Some(LogGap { first_frame: 0, limit: None });
        }
        let (input, limit) = self.notes.log_end()?;
        Some(LogGap { first_frame: input as usize, limit: Some(printable(limit).into_owned()) })
    }

    /// All that the viewer shows of this seat in a frame, or `None` if there is nothing to show.
    pub fn describe(&self, frame: usize, exchange: Option<Exchange>) -> Option<FrameExchange> {
        let mut described = self.describe_notes(frame, inputs_of(frame));
        match exchange {
            Some(exchange) if self.has_failed_to_start => {
                described.title = Some(exchange.title);
                described.problems.push("It did not start, so it was sent nothing.".to_owned());
            }
            Some(exchange) => {
                described.title = Some(exchange.title);
                described.request = Some(exchange.request.body);
                described.reply = described.reply.or(exchange.reply);
            }
            None if described == FrameExchange { frame, ..FrameExchange::default() } => {
                return None;
            }
            None => {}
        }
        Some(described)
    }

    /// The same for the latest frame: the request that is under way, or else the final message.
    pub fn describe_last(&self, frame: usize, last: LastFrame) -> Option<FrameExchange> {
        let inputs = inputs_of(frame);
        let mut described;
        if last.is_end {
            described = self.describe_notes(frame, *inputs.start()..=u32::MAX);
            described.request = self.notes.final_message.clone();
        } else {
            // Seats that are greeted together are asked for later inputs.
            let last_input = self.progress.input.max(*inputs.end());
            described = self.describe_notes(frame, *inputs.start()..=last_input);
            described.request = self.progress.pending_request.clone();
            described.is_pending = described.request.is_some();
            // One input may take several requests, and an earlier reply is not this one's.
            described.exact_reply.take_if(|_| described.is_pending);
        }
        described.view = last.view;
        let is_empty = described == FrameExchange { frame, ..FrameExchange::default() };
        (!is_empty).then_some(FrameExchange { title: Some(last.title), ..described })
    }

    /// What the notes say about a frame, with the log of these inputs.
    fn describe_notes(&self, frame: usize, inputs: RangeInclusive<u32>) -> FrameExchange {
        let errors = self.reply_errors(frame);
        let refused = errors.iter().find_map(|error| error.reply.as_deref());
        let (log, drawings) = draw::split(&self.logged(inputs));
        FrameExchange {
            frame,
            reply: refused.map(|reply| printable(reply).into_owned()),
            exact_reply: self.notes.exact_reply(frame as u32 + 1),
            reply_micros: self.reply_micros(frame),
            problems: errors.iter().map(|error| printable(&error.problem).into_owned()).collect(),
            log,
            drawings,
            ..FrameExchange::default()
        }
    }

    /// What the bot printed for these inputs, also if the log's entry is not complete yet.
    fn logged(&self, inputs: RangeInclusive<u32>) -> String {
        let SeatProgress { input, printed, .. } = &self.progress;
        let is_complete = self.notes.log.last().is_some_and(|entry| entry.input >= *input);
        let open_entry = (inputs.contains(input) && !is_complete).then_some(printed);
        let entries = within(&self.notes.log, inputs, |entry| entry.input);
        entries.iter().map(|entry| &entry.text).chain(open_entry).map(String::as_str).collect()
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

/// The inputs whose notes a frame shows. The first also shows what came before the first input.
fn inputs_of(frame: usize) -> RangeInclusive<u32> {
    let own = frame as u32 + 1;
    let first = if frame == 0 { 0 } else { own };
    first..=own
}
