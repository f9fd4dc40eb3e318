//! What the viewer can ask about a match, and writing the answers.

use std::io::{self, Write};

use serde::Serialize;

use super::{Playback, TimelineCursor};

/// One request of the viewer's page.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Question {
    Header,
    Timeline(TimelineCursor),
    Frames { chunk: usize },
    Exchanges { seat: usize, chunk: usize },
}

impl Playback {
    /// Writes the answer as JSON. Only one frame of a chunk is in memory at a time.
    pub fn write_answer(&mut self, question: Question, json: &mut dyn Write) -> io::Result<()> {
        match question {
            Question::Header => Ok(serde_json::to_writer(json, self.header())?),
            Question::Timeline(cursor) => Ok(serde_json::to_writer(json, &self.timeline(cursor))?),
            Question::Frames { chunk } => write_list(json, |take| self.each_frame(chunk, take)),
            Question::Exchanges { seat, chunk } => {
                write_list(json, |take| self.each_exchange(seat, chunk, take))
            }
        }
    }
}

/// Writes a list of the items that `make_items` hands to its argument.
fn write_list<Item: Serialize>(
    json: &mut dyn Write,
    make_items: impl FnOnce(&mut dyn FnMut(Item)),
) -> io::Result<()> {
    let mut outcome = json.write_all(b"[");
    let mut separator = "";
    make_items(&mut |item| {
        if outcome.is_ok() {
            let separated = json.write_all(separator.as_bytes());
            outcome = separated.and_then(|()| Ok(serde_json::to_writer(&mut *json, &item)?));
        }
        separator = ",";
    });
    outcome?;
    json.write_all(b"]")
}
