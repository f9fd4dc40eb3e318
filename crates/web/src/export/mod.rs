//! A match in one HTML file: the viewer's page, with the answers of a server packed into it.
//!
//! The match is played once. One thread packs its chunks, and the caller's thread compresses and
//! writes them, so only a few chunks are ever in memory.

mod answers;
mod error;
#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::sync::mpsc;
use std::thread;

use answers::{Answer, AnswerKind};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use botyard_referee::StopToken;
pub use error::ExportError;
use flate2::Compression;
use flate2::write::GzEncoder;
use maud::{PreEscaped, html};

use crate::{StoredMatch, page};

/// A browser takes several times a page's size in memory.
const MAX_PAGE_BYTES: usize = 256 << 20;
/// How many answers may wait to be compressed.
const MAX_WAITING_ANSWERS: usize = 4;

/// The numbers of chunks for which a page had no room. It says so when it comes to one.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct LeftOut {
    pub frame_chunks: usize,
    pub exchange_chunks: usize,
}

/// Writes the viewer's page for one match, which works without a server.
pub fn export(
    stored: &StoredMatch,
    file: &mut dyn Write,
    stop: &StopToken,
) -> Result<LeftOut, ExportError> {
    export_within(MAX_PAGE_BYTES, stored, file, stop)
}

fn export_within(
    max_bytes: usize,
    stored: &StoredMatch,
    file: &mut dyn Write,
    stop: &StopToken,
) -> Result<LeftOut, ExportError> {
    let page = page::viewer(stored.game, None);
    page::write_extended(&page, file, |file| write_answers(max_bytes, stored, file, stop))
}

/// Writes the elements from which the viewer's page reads a match.
pub(crate) fn write_answers(
    max_bytes: usize,
    stored: &StoredMatch,
    file: &mut dyn Write,
    stop: &StopToken,
) -> Result<LeftOut, ExportError> {
    thread::scope(|scope| {
        let (sender, answers) = mpsc::sync_channel(MAX_WAITING_ANSWERS);
        let packer = scope.spawn(move || answers::send_all(stored, &sender));
        let mut writer = AnswerWriter { file, max_bytes, bytes: 0, left_out: LeftOut::default() };
        for answer in answers {
            if stop.is_cancelled() {
                return Err(ExportError::Stopped);
            }
            writer.write(&answer)?;
        }
        packer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        Ok(writer.left_out)
    })
}

/// Writes answers into a page for as long as it has room.
struct AnswerWriter<'a> {
    file: &'a mut dyn Write,
    max_bytes: usize,
    bytes: usize,
    left_out: LeftOut,
}

impl AnswerWriter<'_> {
    fn write(&mut self, answer: &Answer) -> io::Result<()> {
        // The exchanges stop first, so that the rest of the match can still be watched.
        let has_room = match answer.kind {
            AnswerKind::Essential => true,
            AnswerKind::Frames => self.bytes < self.max_bytes,
            AnswerKind::Exchanges => self.bytes < self.max_bytes / 2,
        };
        match (&answer.json, answer.kind) {
            (Some(json), _) if has_room => self.write_element(&answer.path, json)?,
            (_, AnswerKind::Exchanges) => self.left_out.exchange_chunks += 1,
            _ => self.left_out.frame_chunks += 1,
        }
        Ok(())
    }

    /// The element holds the JSON as gzip in Base64. `source.js` unpacks it.
    fn write_element(&mut self, path: &str, json: &[u8]) -> io::Result<()> {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(json)?;
        let packed = BASE64_STANDARD.encode(encoder.finish()?);
        let element = html! { script type="text/plain" id=(path) { (PreEscaped(packed)) } };
        self.bytes += element.0.len();
        self.file.write_all(element.0.as_bytes())
    }
}
