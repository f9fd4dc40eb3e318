//! A bot's output, filed by step and kept within limits.

use std::collections::VecDeque;
use std::mem;

use botyard_core::draw::is_drawing;
use botyard_core::replay::{LogEntry, log_end_line};
use botyard_core::text::{json_size, printable};

/// The `tracing` target on which bots' lines are echoed, at debug level.
pub const LOG_TARGET: &str = "bot";
const MAX_STEP_BYTES: usize = 64 << 10;
const MAX_TOTAL_BYTES: usize = 4 << 20;
/// What an entry takes up in a replay, apart from its text.
const ENTRY_OVERHEAD_BYTES: usize = 30;
const TAIL_BYTES: usize = 8 << 10;

/// What a bot has printed, with one entry for each input of the match during which it printed.
#[derive(Debug, Default)]
pub struct Log {
    /// The name that marks the bot's echoed lines.
    pub label: String,
    entries: Vec<LogEntry>,
    /// The input that `current` will be filed under.
    input: u32,
    /// The output since the last entry.
    current: Vec<u8>,
    /// How much of `current` has been echoed.
    echoed_bytes: usize,
    /// How much output did not fit into `current`.
    dropped_bytes: usize,
    /// What the entries take up in a replay.
    stored_bytes: usize,
    /// The end of the output, which is kept even when the entries are full.
    tail: VecDeque<u8>,
}

impl Log {
    /// Makes an empty log, whose echoed lines are marked with `label`.
    pub fn new(label: &str) -> Self {
        Self { label: label.to_owned(), ..Self::default() }
    }

    /// Gives the complete entries, apart from the first `known` ones.
    pub fn entries_after(&self, known: usize) -> Vec<LogEntry> {
        self.entries.get(known..).unwrap_or_default().to_vec()
    }

    /// Gives the output since the last complete entry.
    pub fn open_entry(&self) -> String {
        to_text(&self.current)
    }

    /// Hands over all entries, and starts afresh.
    pub fn take_entries(&mut self) -> Vec<LogEntry> {
        self.file_under(0);
        self.stored_bytes = 0;
        mem::take(&mut self.entries)
    }

    /// Adds output to the current entry, and echoes the lines that it completes.
    pub fn write(&mut self, bytes: &[u8]) {
        let kept = bytes.len().min(MAX_STEP_BYTES - self.current.len());
        self.current.extend(&bytes[..kept]);
        self.dropped_bytes += bytes.len() - kept;

        self.tail.extend(&bytes[bytes.len().saturating_sub(TAIL_BYTES)..]);
        let excess = self.tail.len().saturating_sub(TAIL_BYTES);
        self.tail.drain(..excess);

        let unechoed = &self.current[self.echoed_bytes..];
        if let Some(last_break) = unechoed.iter().rposition(|&byte| byte == b'\n') {
            self.echo_up_to(self.echoed_bytes + last_break + 1);
        }
    }

    /// Completes the current entry. What is written from now on belongs to `next_input`.
    pub fn file_under(&mut self, next_input: u32) {
        self.echo_up_to(self.current.len());
        if !self.current.is_empty() && self.stored_bytes < MAX_TOTAL_BYTES {
            self.store_current();
        }
        self.current.clear();
        self.input = next_input;
        self.echoed_bytes = 0;
        self.dropped_bytes = 0;
    }

    /// Whether the bot has printed more during this step than a step keeps.
    pub(crate) fn is_dropping_output(&self) -> bool {
        self.dropped_bytes > 0
    }

    /// Gives the last few kilobytes of the output.
    pub(crate) fn tail(&mut self) -> String {
        to_text(self.tail.make_contiguous())
    }

    fn store_current(&mut self) {
        let mut text = self.open_entry();
        if self.is_dropping_output() {
            let dropped = self.dropped_bytes;
            let limit = MAX_STEP_BYTES >> 10;
            text += &format!("\n[{dropped} more bytes dropped: a step keeps {limit} KiB]\n");
        }
        self.stored_bytes += ENTRY_OVERHEAD_BYTES + json_size(&text);
        if self.stored_bytes >= MAX_TOTAL_BYTES {
            let limit = MAX_TOTAL_BYTES >> 20;
            text += &log_end_line(&format!("a match keeps {limit} MiB"));
        }
        self.entries.push(LogEntry { input: self.input, text });
    }

    fn echo_up_to(&mut self, end: usize) {
        if tracing::enabled!(target: LOG_TARGET, tracing::Level::DEBUG) {
            let text = String::from_utf8_lossy(&self.current[self.echoed_bytes..end]);
            for line in text.lines().filter(|line| !is_drawing(line)) {
                tracing::debug!(target: LOG_TARGET, "[{}] {}", self.label, printable(line));
            }
        }
        self.echoed_bytes = end;
    }
}

/// Gives a log the same line ends on every system.
fn to_text(output: &[u8]) -> String {
    let text = String::from_utf8_lossy(output);
    if cfg!(windows) { text.replace("\r\n", "\n") } else { text.into_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_split_between_reads_stays_whole() {
        let mut log = Log::default();
        for byte in "ü\n".bytes() {
            log.write(&[byte]);
        }
        log.file_under(1);
        assert_eq!(log.entries, [LogEntry { input: 0, text: "ü\n".into() }]);
    }

    #[test]
    fn a_flood_is_cut_and_says_so_but_its_end_is_still_known() {
        let mut log = Log::default();
        for input in 1..100 {
            log.write(&[0; 2 * MAX_STEP_BYTES]);
            log.file_under(input);
        }
        log.write(b"the end");
        assert!(log.entries[0].text.contains("65536 more bytes dropped"));
        assert!(log.entries.last().unwrap().text.contains("the log ends here"));
        assert!(serde_json::to_string(&log.entries).unwrap().len() < MAX_TOTAL_BYTES * 9 / 8);
        assert!(log.tail().ends_with("the end"));
        assert_eq!(log.tail().len(), TAIL_BYTES);
    }
}
