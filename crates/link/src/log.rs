//! A bot's output: always drained so that printing never blocks it, and kept within limits.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, PipeReader};
use std::mem;
use std::rc::Rc;
use std::time::Duration;

use botyard_core::draw::is_drawing;
use botyard_core::replay::LogEntry;
use botyard_core::text::{json_size, printable};
use tokio::net::unix::pipe;
use tokio::task::JoinHandle;

/// The `tracing` target on which bots' lines are echoed, at debug level.
pub const LOG_TARGET: &str = "bot";
const MAX_STEP_BYTES: usize = 64 << 10;
const MAX_TOTAL_BYTES: usize = 4 << 20;
const ENTRY_BYTES: usize = 30;
const TAIL_BYTES: usize = 8 << 10;
/// All that a pipe holds by default.
const READ_BYTES: usize = 64 << 10;

/// Output filed by input.
#[derive(Debug, Default)]
pub struct Log {
    pub label: String,
    entries: Vec<LogEntry>,
    input: u32,
    current: Vec<u8>,
    echoed: usize,
    dropped: usize,
    /// What the entries take up in a replay.
    stored: usize,
    tail: VecDeque<u8>,
}

impl Log {
    /// `label` marks its echoed lines.
    pub fn new(label: &str) -> Self {
        Self { label: label.to_owned(), ..Self::default() }
    }

    /// Those that are complete, apart from the first so many.
    pub fn entries_after(&self, known: usize) -> Vec<LogEntry> {
        self.entries.get(known..).unwrap_or_default().to_vec()
    }

    /// The log starts afresh.
    pub fn take_entries(&mut self) -> Vec<LogEntry> {
        self.file_under(0);
        self.stored = 0;
        mem::take(&mut self.entries)
    }

    pub fn write(&mut self, bytes: &[u8]) {
        let kept = bytes.len().min(MAX_STEP_BYTES - self.current.len());
        self.current.extend(&bytes[..kept]);
        self.dropped += bytes.len() - kept;
        self.tail.extend(&bytes[bytes.len().saturating_sub(TAIL_BYTES)..]);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES));
        let unechoed = &self.current[self.echoed..];
        if let Some(last_break) = unechoed.iter().rposition(|&byte| byte == b'\n') {
            self.echo_up_to(self.echoed + last_break + 1);
        }
    }

    fn echo_up_to(&mut self, end: usize) {
        if tracing::enabled!(target: LOG_TARGET, tracing::Level::DEBUG) {
            let text = String::from_utf8_lossy(&self.current[self.echoed..end]);
            for line in text.lines().filter(|line| !is_drawing(line)) {
                tracing::debug!(target: LOG_TARGET, "[{}] {}", self.label, printable(line));
            }
        }
        self.echoed = end;
    }

    pub fn file_under(&mut self, next_input: u32) {
        self.echo_up_to(self.current.len());
        if !self.current.is_empty() && self.stored < MAX_TOTAL_BYTES {
            let mut text = String::from_utf8_lossy(&self.current).into_owned();
            if self.dropped > 0 {
                let (dropped, limit) = (self.dropped, MAX_STEP_BYTES >> 10);
                text += &format!("\n[{dropped} more bytes dropped: a step keeps {limit} KiB]\n");
            }
            let mut entry = LogEntry { input: self.input, text };
            self.stored += ENTRY_BYTES + json_size(&entry.text);
            if self.stored >= MAX_TOTAL_BYTES {
                let limit = MAX_TOTAL_BYTES >> 20;
                entry.text += &format!("\n[the log ends here: a match keeps {limit} MiB]\n");
            }
            self.entries.push(entry);
        }
        self.current.clear();
        (self.input, self.echoed, self.dropped) = (next_input, 0, 0);
    }
}

/// A log that follows a pipe in the background.
pub(crate) struct PipedLog {
    shared: Rc<Shared>,
    follower: JoinHandle<io::Result<()>>,
}

struct Shared {
    pipe: pipe::Receiver,
    buffer: RefCell<Vec<u8>>,
    log: RefCell<Log>,
}

impl Shared {
    /// Asks the kernel itself, as tokio may not know yet that there is something to read.
    fn read(&self) -> io::Result<usize> {
        let mut buffer = self.buffer.borrow_mut();
        let length = rustix::io::read(&self.pipe, &mut buffer[..])?;
        self.log.borrow_mut().write(&buffer[..length]);
        Ok(length)
    }

    async fn follow(self: Rc<Self>) -> io::Result<()> {
        loop {
            self.pipe.readable().await?;
            if let Ok(0) = self.pipe.try_io(|| self.read()) {
                return Ok(());
            }
            // A flood gets a small share of this thread, which the other seats need.
            if self.log.borrow().dropped > 0 {
                tokio::time::sleep(Duration::from_micros(100)).await;
            }
        }
    }
}

impl PipedLog {
    pub fn follow(pipe: PipeReader, label: &str) -> io::Result<Self> {
        let shared = Rc::new(Shared {
            pipe: pipe::Receiver::from_owned_fd(pipe.into())?,
            buffer: RefCell::new(vec![0; READ_BYTES]),
            log: RefCell::new(Log::new(label)),
        });
        Ok(Self { follower: tokio::task::spawn_local(shared.clone().follow()), shared })
    }

    /// The log with everything printed so far, whether or not the follower has had its turn.
    fn caught_up(&self) -> std::cell::RefMut<'_, Log> {
        // The usual error only says that the pipe is empty.
        let _ = self.shared.read();
        self.shared.log.borrow_mut()
    }

    pub fn file_under(&self, input: u32) {
        self.caught_up().file_under(input);
    }

    pub fn write(&self, bytes: &[u8]) {
        self.caught_up().write(bytes);
    }

    pub fn entries_after(&self, known: usize) -> Vec<LogEntry> {
        self.shared.log.borrow().entries_after(known)
    }

    pub fn label(&self, label: &str) {
        self.caught_up().label = label.to_owned();
    }

    pub fn tail(&self) -> String {
        String::from_utf8_lossy(self.caught_up().tail.make_contiguous()).into_owned()
    }

    pub fn take_entries(&self) -> Vec<LogEntry> {
        self.caught_up().take_entries()
    }
}

impl Drop for PipedLog {
    fn drop(&mut self) {
        self.follower.abort();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_split_between_reads_stays_whole() {
        let mut log = Log::default();
        "ü\n".bytes().for_each(|byte| log.write(&[byte]));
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
        log.write(b"last words");
        assert!(log.entries[0].text.contains("65536 more bytes dropped"));
        assert!(log.entries.last().unwrap().text.contains("the log ends here"));
        assert!(serde_json::to_string(&log.entries).unwrap().len() < MAX_TOTAL_BYTES * 9 / 8);
        assert!(
            log.tail.make_contiguous().ends_with(b"last words") && log.tail.len() == TAIL_BYTES
        );
    }
}
