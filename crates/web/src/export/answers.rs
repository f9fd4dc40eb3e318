//! Making all the answers that an exported page holds, in one pass over the match.

use std::mem;
use std::sync::mpsc::SyncSender;

use serde::Serialize;

use super::error::ExportError;
use crate::playback::{CHUNK, ExchangePacker, FramePacker, Playback, PlayedFrame, TimelineCursor};
use crate::{LoadError, StoredMatch};

/// The most JSON in one chunk. A browser has to unpack all of it to show one frame.
const MAX_CHUNK_BYTES: usize = 64 << 20;

/// What the page finds at one path.
pub struct Answer {
    pub path: String,
    pub kind: AnswerKind,
    /// `None` if it is too large.
    pub json: Option<Vec<u8>>,
}

/// How much the page needs an answer.
#[derive(Clone, Copy)]
pub enum AnswerKind {
    Essential,
    Frames,
    Exchanges,
}

/// Sends each answer as soon as it is whole. It stops if nobody takes them any more.
pub fn send_all(stored: &StoredMatch, sender: &SyncSender<Answer>) -> Result<(), ExportError> {
    let mut playback = stored.start()?.without_history();
    let mut chunk = Chunk::default();
    stored.play(|event| {
        let pushed = playback.push_visiting(event, &mut |mut frame| chunk.add(&mut frame));
        pushed.map_err(LoadError::from)?;
        match chunk.full_as {
            Some(number) => send(sender, mem::take(&mut chunk).into_answers(number)),
            None => Ok(()),
        }
    })?;
    playback.close();
    for seat in 0..playback.names().len() {
        chunk.exchanges.push_with(|| playback.last_exchange(seat));
    }
    send(sender, chunk.into_answers((playback.frame_count() - 1) / CHUNK))?;
    send(sender, [essential("header".to_owned(), playback.header())])?;
    send(sender, timeline_answers(&playback))
}

fn send(
    sender: &SyncSender<Answer>,
    answers: impl IntoIterator<Item = Answer>,
) -> Result<(), ExportError> {
    for answer in answers {
        sender.send(answer).map_err(|_| ExportError::Stopped)?;
    }
    Ok(())
}

/// The parts of the timeline, each at the path at which the page will ask for it.
fn timeline_answers(playback: &Playback) -> impl Iterator<Item = Answer> {
    let mut cursor = TimelineCursor::default();
    std::iter::from_fn(move || {
        let TimelineCursor { frames, rows, marks } = cursor;
        if frames >= playback.frame_count() {
            return None;
        }
        let update = playback.timeline(cursor);
        cursor.advance(&update);
        Some(essential(format!("timeline?frames={frames}&rows={rows}&marks={marks}"), &update))
    })
}

fn essential(path: String, message: &impl Serialize) -> Answer {
    let json = serde_json::to_vec(message).expect("a message has a JSON form");
    Answer { path, kind: AnswerKind::Essential, json: Some(json) }
}

/// The chunk that is being packed. Its exchanges are those of all seats, which share their texts.
#[derive(Default)]
struct Chunk {
    frame_packer: FramePacker,
    frames: JsonList,
    exchange_packer: ExchangePacker,
    exchanges: JsonList,
    /// The chunk's number, once it is full and another follows it.
    full_as: Option<usize>,
}

impl Chunk {
    fn add(&mut self, frame: &mut PlayedFrame<'_>) {
        self.frames.push_with(|| Some(self.frame_packer.pack(frame)));
        for seat in 0..frame.notes.len() {
            self.exchanges.push_with(|| self.exchange_packer.pack(frame, seat));
        }
        if !frame.is_last && (frame.number + 1).is_multiple_of(CHUNK) {
            self.full_as = Some(frame.number / CHUNK);
        }
    }

    fn into_answers(self, number: usize) -> [Answer; 2] {
        [
            self.frames.into_answer(format!("scenes/{number}"), AnswerKind::Frames),
            self.exchanges.into_answer(format!("seats/{number}"), AnswerKind::Exchanges),
        ]
    }
}

/// A list in JSON, without its closing bracket. It stops growing once it is too large.
struct JsonList(Vec<u8>);

impl Default for JsonList {
    fn default() -> Self {
        Self(vec![b'['])
    }
}

impl JsonList {
    fn is_too_large(&self) -> bool {
        self.0.len() > MAX_CHUNK_BYTES
    }

    fn push_with<Item: Serialize>(&mut self, make_item: impl FnOnce() -> Option<Item>) {
        if self.is_too_large() {
            return;
        }
        let Some(item) = make_item() else { return };
        if self.0.len() > 1 {
            self.0.push(b',');
        }
        serde_json::to_writer(&mut self.0, &item).expect("a message has a JSON form");
    }

    fn into_answer(mut self, path: String, kind: AnswerKind) -> Answer {
        self.0.push(b']');
        let json = if self.is_too_large() { None } else { Some(self.0) };
        Answer { path, kind, json }
    }
}
