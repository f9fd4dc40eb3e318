//! Draining a program's output into its log, so that printing never blocks the program.

use std::cell::{RefCell, RefMut};
use std::io;
use std::rc::Rc;
use std::time::Duration;

use botyard_core::replay::LogEntry;
use tokio::task::JoinHandle;

use crate::log::Log;
use crate::platform::LogPipe;

/// The pause after each read from a program that prints more than its log keeps.
const FLOOD_PAUSE: Duration = Duration::from_micros(100);

/// A log that follows a pipe in the background.
pub struct PipedLog {
    reader: Rc<LogReader>,
    task: JoinHandle<io::Result<()>>,
}

/// The pipe and the log, which the background task shares with their owner.
struct LogReader {
    pipe: LogPipe,
    buffer: RefCell<Vec<u8>>,
    log: RefCell<Log>,
}

impl LogReader {
    fn read(&self) -> io::Result<usize> {
        let mut buffer = self.buffer.borrow_mut();
        let length = self.pipe.read_now(&mut buffer)?;
        self.log.borrow_mut().write(&buffer[..length]);
        Ok(length)
    }

    async fn read_to_end(self: Rc<Self>) -> io::Result<()> {
        loop {
            if self.pipe.when_readable(|| self.read()).await? == 0 {
                return Ok(());
            }
            // A flood gets a small share of this thread, which the other seats need.
            if self.log.borrow().is_dropping_output() {
                tokio::time::sleep(FLOOD_PAUSE).await;
            }
        }
    }
}

impl PipedLog {
    pub fn follow(pipe: LogPipe, label: &str) -> Self {
        let reader = Rc::new(LogReader {
            pipe,
            buffer: RefCell::new(vec![0; LogPipe::CAPACITY]),
            log: RefCell::new(Log::new(label)),
        });
        let task = tokio::task::spawn_local(reader.clone().read_to_end());
        Self { reader, task }
    }

    /// Gives the log with everything printed so far, whether or not the task has had its turn.
    fn caught_up(&self) -> RefMut<'_, Log> {
        // The usual error only says that the pipe is empty.
        let _ = self.reader.read();
        self.reader.log.borrow_mut()
    }

    pub fn file_under(&self, input: u32) {
        self.caught_up().file_under(input);
    }

    pub fn write(&self, bytes: &[u8]) {
        self.caught_up().write(bytes);
    }

    pub fn entries_after(&self, known: usize) -> Vec<LogEntry> {
        self.reader.log.borrow().entries_after(known)
    }

    pub fn open_entry(&self) -> String {
        self.caught_up().open_entry()
    }

    pub fn set_label(&self, label: &str) {
        self.caught_up().label = label.to_owned();
    }

    pub fn tail(&self) -> String {
        self.caught_up().tail()
    }

    pub fn take_entries(&self) -> Vec<LogEntry> {
        self.caught_up().take_entries()
    }
}

impl Drop for PipedLog {
    fn drop(&mut self) {
        self.task.abort();
    }
}
