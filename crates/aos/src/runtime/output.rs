//! What a process sends and prints while it handles one input.

use std::sync::{Arc, Mutex, MutexGuard};

use serde::{Deserialize, Serialize};

use crate::Outgoing;

const MAX_PRINTED_BYTES: usize = 64 << 10;

/// What came of one input to a process.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct VmOutput {
    /// The messages that the process sent. There are none after an error.
    pub sent: Vec<Outgoing>,
    /// The lines that the process printed, with Botyard's warnings among them.
    pub printed: String,
    /// The first of those warnings, each of which is about a message that the process sent.
    pub first_warning: Option<String>,
    /// The Lua error that stopped the handler, with its file and line.
    pub error: Option<String>,
}

/// The line by which one of Botyard's warnings shows among what a process prints.
pub fn warning_line(warning: &str) -> String {
    format!("[botyard] warning: {warning}")
}

/// The output that is being gathered.
#[derive(Default)]
pub struct Outbox {
    output: VmOutput,
    sent_bytes: usize,
}

impl Outbox {
    pub fn print(&mut self, line: &[u8]) {
        let printed = &mut self.output.printed;
        let Some(room) = MAX_PRINTED_BYTES.checked_sub(printed.len()) else { return };
        let kept = &line[..line.len().min(room)];
        *printed += &String::from_utf8_lossy(kept);
        printed.push('\n');
        if printed.len() > MAX_PRINTED_BYTES {
            let kibibytes = MAX_PRINTED_BYTES >> 10;
            *printed += &format!("[the rest is dropped: a message may print {kibibytes} KiB]\n");
        }
    }

    pub fn warn(&mut self, warning: String) {
        self.print(warning_line(&warning).as_bytes());
        self.output.first_warning.get_or_insert(warning);
    }

    pub fn send(&mut self, message: Outgoing) {
        self.sent_bytes += message.size();
        self.output.sent.push(message);
    }

    pub fn sent_count(&self) -> usize {
        self.output.sent.len()
    }

    pub fn sent_bytes(&self) -> usize {
        self.sent_bytes
    }
}

/// An [`Outbox`] that another thread can empty when a budget runs out.
#[derive(Clone, Default)]
pub struct SharedOutbox(Arc<Mutex<Outbox>>);

impl SharedOutbox {
    pub fn lock(&self) -> MutexGuard<'_, Outbox> {
        self.0.lock().expect("nothing panics while it holds the lock")
    }

    pub fn take(&self) -> VmOutput {
        std::mem::take(&mut *self.lock()).output
    }
}
