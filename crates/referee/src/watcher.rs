//! Passes the notes on a seat to whoever is watching, as they are taken.

use botyard_core::live::{EventSender, MatchEvent};
use botyard_core::replay::{LogEntry, SeatNotes};

pub(crate) struct Watcher {
    pub tap: EventSender,
    pub seat: usize,
    /// How many of the log's entries it has passed on.
    pub logged: usize,
    /// Whether the name that the bot gives is still to come, and will count.
    pub awaits_name: bool,
}

impl Watcher {
    pub fn pass(&self, notes: SeatNotes) {
        self.tap.send(MatchEvent::Notes(Box::new(SeatNotes { seat: self.seat, ..notes })));
    }

    pub fn pass_log(&mut self, log: Vec<LogEntry>) {
        if !log.is_empty() {
            self.logged += log.len();
            self.pass(SeatNotes { log, ..SeatNotes::default() });
        }
    }

    pub fn pass_name(&mut self, given: Option<&String>) {
        if let Some(name) = given.filter(|_| self.awaits_name) {
            self.awaits_name = false;
            self.tap.send(MatchEvent::Name(self.seat, name.clone()));
        }
    }
}
