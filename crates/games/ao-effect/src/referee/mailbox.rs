//! Where the arena and a process that it does not run leave messages for each other.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};

use botyard_aos::{Content, Id, Message, Outgoing};

use crate::rules::ARENA;

/// Each way. It carries a guest over a short break in its connection.
const MOST_MESSAGES: usize = 2000;
const MOST_BYTES: usize = 4 << 20;

#[derive(Clone, Default)]
pub struct Mailbox(Arc<Mutex<Trays>>);

#[derive(Default)]
struct Trays {
    to_guest: VecDeque<Message>,
    bytes_to_guest: usize,
    from_guest: Vec<Outgoing>,
    bytes_from_guest: usize,
    log: String,
}

impl Mailbox {
    fn trays(&self) -> MutexGuard<'_, Trays> {
        self.0.lock().expect("nothing panics while it holds the lock")
    }

    /// The oldest make room.
    pub fn deliver(&self, message: Message) {
        let trays = &mut *self.trays();
        trays.bytes_to_guest += message.content.size();
        trays.to_guest.push_back(message);
        while trays.to_guest.len() > MOST_MESSAGES || trays.bytes_to_guest > MOST_BYTES {
            trays.bytes_to_guest -= trays.to_guest.pop_front().map_or(0, |it| it.content.size());
        }
    }

    /// A word from the host itself, which does not go over the arena's network.
    pub fn notify(&self, to: Id, at: u64, text: &str) {
        let content = Content::action("Host-Notice").with_data(text).into();
        self.deliver(Message { number: 0, at, from: ARENA, to, content });
    }

    pub fn is_notice(message: &Message) -> bool {
        message.number == 0
    }

    pub fn collect(&self) -> VecDeque<Message> {
        let trays = &mut *self.trays();
        trays.bytes_to_guest = 0;
        std::mem::take(&mut trays.to_guest)
    }

    /// What does not fit is far past the network's rate, and would be dropped there.
    pub fn post(&self, message: Outgoing) {
        let trays = &mut *self.trays();
        if trays.from_guest.len() < MOST_MESSAGES && trays.bytes_from_guest < MOST_BYTES {
            trays.bytes_from_guest += message.content.size() + message.target.len();
            trays.from_guest.push(message);
        }
    }

    /// For a guest in this program, whose prints can go into the replay.
    pub fn log(&self, lines: &str) {
        let log = &mut self.trays().log;
        if log.len() < MOST_BYTES {
            *log += lines;
        }
    }

    pub fn take_log(&self) -> String {
        std::mem::take(&mut self.trays().log)
    }

    pub fn has_posted(&self) -> bool {
        !self.trays().from_guest.is_empty()
    }

    pub fn take_posted(&self) -> Vec<Outgoing> {
        let trays = &mut *self.trays();
        trays.bytes_from_guest = 0;
        std::mem::take(&mut trays.from_guest)
    }
}
