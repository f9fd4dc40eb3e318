//! Taking the notes on a seat, and passing them to whoever is watching.

use std::fmt::Display;
use std::mem;
use std::time::Duration;

use botyard_core::Symptom;
use botyard_core::live::{EventSender, MatchEvent, SeatProgress};
use botyard_core::replay::{ExactReply, LogEntry, ReplyError, ReplyErrorKind, SeatNotes};

/// Further errors are counted, and not kept.
const MAX_REPLY_ERRORS: usize = 1000;
const MAX_QUOTED_BYTES: usize = 512;
/// The most that a seat's exact replies take up in a replay.
const MAX_REPLIES_BYTES: usize = 4 << 20;

/// The notes on a seat while its match is played.
pub(super) struct NoteTaker {
    pub notes: SeatNotes,
    /// The input that is being gathered, counted from 1.
    pub input: u32,
    /// How many replies were missed or refused.
    pub errors: u32,
    /// What its replies so far would take up in a replay.
    replies_bytes: usize,
    watcher: Option<Watcher>,
}

/// Whoever is watching the match, and what they have been sent so far.
struct Watcher {
    events: EventSender,
    seat: usize,
    log_entries_sent: usize,
    /// Whether the name that the bot gives is still to come, and will count.
    awaits_name: bool,
}

impl NoteTaker {
    pub fn new(notes: SeatNotes) -> Self {
        Self { notes, input: 0, errors: 0, replies_bytes: 0, watcher: None }
    }

    pub fn watch(&mut self, events: EventSender, seat: usize, awaits_name: bool) {
        let watcher = Watcher { events, seat, log_entries_sent: 0, awaits_name };
        let SeatNotes { bot, transport, .. } = self.notes.clone();
        watcher.send(SeatNotes { bot, transport, ..SeatNotes::default() });
        self.watcher = Some(watcher);
    }

    pub fn note_reply_time(&mut self, took: Duration) {
        let micros = took.as_micros().try_into().unwrap_or(u32::MAX);
        self.notes.reply_micros.push(micros);
        if let Some(watcher) = &self.watcher {
            watcher.send(SeatNotes { reply_micros: vec![micros], ..SeatNotes::default() });
        }
    }

    /// Keeps a reply as it came, while there is room.
    pub fn note_reply(&mut self, body: &[u8]) {
        if self.replies_bytes > MAX_REPLIES_BYTES {
            return;
        }
        let reply = ExactReply(self.input, String::from_utf8_lossy(body).into_owned());
        self.replies_bytes += reply.size();
        if self.replies_bytes > MAX_REPLIES_BYTES {
            // An input's replies are kept all or none.
            self.notes.replies.retain(|kept| kept.0 != reply.0);
            return;
        }
        if let Some(watcher) = &self.watcher {
            watcher.send(SeatNotes { replies: vec![reply.clone()], ..SeatNotes::default() });
        }
        self.notes.replies.push(reply);
    }

    pub fn note_error(
        &mut self,
        when: &dyn Display,
        cause: String,
        reply: Option<&[u8]>,
        kind: ReplyErrorKind,
        symptom: Symptom,
    ) {
        self.errors += 1;
        if self.notes.reply_errors.len() == MAX_REPLY_ERRORS {
            return;
        }
        let start = reply.map(|bytes| &bytes[..bytes.len().min(MAX_QUOTED_BYTES)]);
        let reply = start.map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        let problem = format!("{when}: {cause}");
        let symptom = Some(symptom);
        let error = ReplyError { input: self.input, problem, reply, kind, symptom, cause };
        if let Some(watcher) = &self.watcher {
            watcher.send(SeatNotes { reply_errors: vec![error.clone()], ..SeatNotes::default() });
        }
        self.notes.reply_errors.push(error);
    }

    /// Sends the watcher the log's new entries. `entries_after` skips those that it has.
    pub fn send_log(&mut self, entries_after: impl FnOnce(usize) -> Vec<LogEntry>) {
        let Some(watcher) = &mut self.watcher else { return };
        let log = entries_after(watcher.log_entries_sent);
        if !log.is_empty() {
            watcher.log_entries_sent += log.len();
            watcher.send(SeatNotes { log, ..SeatNotes::default() });
        }
    }

    pub fn is_watched(&self) -> bool {
        self.watcher.is_some()
    }

    pub fn send_progress(&self, pending_request: Option<&str>, printed: String) {
        let Some(watcher) = &self.watcher else { return };
        let pending_request = pending_request.map(str::to_owned);
        let progress =
            SeatProgress { seat: watcher.seat, input: self.input, pending_request, printed };
        watcher.events.send(MatchEvent::Progress(Box::new(progress)));
    }

    pub fn send_name(&mut self, name: &str) {
        if let Some(watcher) = &mut self.watcher
            && mem::take(&mut watcher.awaits_name)
        {
            watcher.events.send(MatchEvent::Name(watcher.seat, name.to_owned()));
        }
    }

    /// The longest time that a reply took. The first is left out, as it includes starting up.
    pub fn slowest_reply(&self) -> Duration {
        let micros = self.notes.reply_micros.iter().skip(1).max();
        Duration::from_micros(micros.copied().unwrap_or(0).into())
    }

    /// Hands over the notes with the whole log, and starts afresh for a bot that plays on.
    pub fn take(&mut self, log: Vec<LogEntry>) -> SeatNotes {
        self.send_log(|sent| log.get(sent..).unwrap_or_default().to_vec());
        if let Some(watcher) = self.watcher.take() {
            let final_message = self.notes.final_message.clone();
            watcher.send(SeatNotes { final_message, ..SeatNotes::default() });
        }
        self.errors = 0;
        self.replies_bytes = 0;
        let replies = mem::take(&mut self.notes.replies);
        let reply_micros = mem::take(&mut self.notes.reply_micros);
        let reply_errors = mem::take(&mut self.notes.reply_errors);
        SeatNotes { reply_micros, reply_errors, log, replies, ..self.notes.clone() }
    }
}

impl Watcher {
    fn send(&self, notes: SeatNotes) {
        self.events.send(MatchEvent::Notes(Box::new(SeatNotes { seat: self.seat, ..notes })));
    }
}
