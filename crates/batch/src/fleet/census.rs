//! Who is in the fleet, and how many jobs a run may therefore have out.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use async_nats::Message;
use async_nats::jetstream::consumer;

/// A run may have this many jobs out, and two more for each core of the fleet.
const SMALLEST_WINDOW: usize = 4;
/// A worker that has not answered a roll call for this long is gone.
const GONE_AFTER: Duration = Duration::from_secs(3);

/// What a coordinator knows of the workers.
pub struct Census {
    /// How many jobs the run may have out.
    pub window: Arc<AtomicUsize>,
    /// When each worker last answered the roll call.
    workers: HashMap<String, Instant>,
}

/// Why the fleet plays less than it could.
pub enum Shortage {
    NoWorker,
    /// The queue's `max_ack_pending` lets only this many cores play.
    AckLimit(usize),
}

impl Census {
    pub fn new() -> Self {
        Self { window: Arc::new(SMALLEST_WINDOW.into()), workers: HashMap::new() }
    }

    /// Takes an answer to the roll call.
    pub fn note_worker(&mut self, answer: &Message) {
        // NATS itself answers, with a status, if no worker does.
        if answer.status.is_none() {
            let name = String::from_utf8_lossy(&answer.payload).into_owned();
            self.workers.insert(name, Instant::now());
        }
    }

    pub fn has_worker_besides(&self, names: &HashSet<String>) -> bool {
        self.workers.keys().any(|worker| !names.contains(worker))
    }

    /// Fits the window to the cores that use the queue, and forgets the workers that are gone.
    pub fn update(&mut self, queue: &consumer::Info) -> Option<Shortage> {
        let cores = queue.num_waiting + queue.num_ack_pending;
        self.window.store(2 * cores + SMALLEST_WINDOW, Ordering::Relaxed);
        self.workers.retain(|_, answered| answered.elapsed() < GONE_AFTER);
        if self.workers.is_empty() && queue.num_waiting == 0 {
            return Some(Shortage::NoWorker);
        }
        let most_at_once = usize::try_from(queue.config.max_ack_pending).ok()?;
        (cores > most_at_once).then_some(Shortage::AckLimit(most_at_once))
    }
}
