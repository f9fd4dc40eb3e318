//! Where the arena and a process that it does not run leave messages for each other.

use std::collections::VecDeque;
use std::mem;
use std::sync::{Arc, Mutex, MutexGuard};

use botyard_aos::{Content, Id, Message, Outgoing};

use crate::rules::ARENA;

/// The most messages that wait in each direction. That covers a short break in a connection.
const MAX_MESSAGES: usize = 2000;
const MAX_BYTES: usize = 4 << 20;
/// The number of every notice. The network's own messages are counted from 1.
const NOTICE_NUMBER: u64 = 0;

/// The messages that wait to go to and from one remote process. Its clones share them.
#[derive(Clone, Default)]
pub struct Mailbox(Arc<Mutex<Queues>>);

/// The contents of a [`Mailbox`].
#[derive(Default)]
struct Queues {
    delivered: VecDeque<Message>,
    delivered_bytes: usize,
    posted: Vec<Outgoing>,
    posted_bytes: usize,
    /// What the process has printed since its last turn.
    log: String,
}

impl Mailbox {
    fn queues(&self) -> MutexGuard<'_, Queues> {
        self.0.lock().expect("nothing panics while it holds the lock")
    }

    /// Leaves a message for the process. If too many are waiting, the oldest are dropped.
    pub fn deliver(&self, message: Message) {
        let mut queues = self.queues();
        queues.delivered_bytes += message.content.size();
        queues.delivered.push_back(message);
        while queues.delivered.len() > MAX_MESSAGES || queues.delivered_bytes > MAX_BYTES {
            let Some(oldest) = queues.delivered.pop_front() else { break };
            queues.delivered_bytes -= oldest.content.size();
        }
    }

    /// Leaves a notice from the host itself, which does not go over the arena's network.
    pub fn notify(&self, to: Id, at: u64, text: &str) {
        let content = Arc::new(Content::action("Host-Notice").with_data(text));
        self.deliver(Message { number: NOTICE_NUMBER, at, from: ARENA, to, content });
    }

    pub fn is_notice(message: &Message) -> bool {
        message.number == NOTICE_NUMBER
    }

    pub fn take_delivered(&self) -> VecDeque<Message> {
        let mut queues = self.queues();
        queues.delivered_bytes = 0;
        mem::take(&mut queues.delivered)
    }

    /// Leaves a message from the process. What does not fit is past the network's rate anyway.
    pub fn post(&self, message: Outgoing) {
        let mut queues = self.queues();
        if queues.posted.len() < MAX_MESSAGES && queues.posted_bytes < MAX_BYTES {
            queues.posted_bytes += message.size();
            queues.posted.push(message);
        }
    }

    pub fn has_posted(&self) -> bool {
        !self.queues().posted.is_empty()
    }

    pub fn take_posted(&self) -> Vec<Outgoing> {
        let mut queues = self.queues();
        queues.posted_bytes = 0;
        mem::take(&mut queues.posted)
    }

    /// Keeps what the process at the prompt has printed, so that it can go into the replay.
    pub fn log(&self, lines: &str) {
        let mut queues = self.queues();
        if queues.log.len() < MAX_BYTES {
            queues.log += lines;
        }
    }

    pub fn take_log(&self) -> String {
        mem::take(&mut self.queues().log)
    }
}
