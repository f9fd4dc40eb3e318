//! What the system says of the processes that it runs: who has computed, and who has waited.

use std::collections::HashMap;
use std::time::Duration;

/// A bot's processes at one moment. It is empty for a bot whose processes cannot be seen.
#[derive(Debug, Clone, Default)]
pub struct Activity {
    /// The processor time of each process so far, by its id.
    pub cpu_times: HashMap<u32, Duration>,
    /// The times of each thread so far, by its id. Only Linux tells them.
    pub threads: HashMap<u32, ThreadTimes>,
    /// How many threads are running, or are waiting for a core.
    pub runnable_threads: u32,
    /// How long the processes that look after the bot have waited for a core so far.
    pub waiting_of_helpers: Duration,
}

/// How one thread has spent its time so far, apart from sleeping.
#[derive(Debug, Clone, Copy, Default)]
pub struct ThreadTimes {
    pub running: Duration,
    /// The time in which it waited for a core. A wait counts only once it is over.
    pub waiting: Duration,
}

impl Activity {
    pub fn cpu_time_since(&self, earlier: &Self) -> Duration {
        growth(&earlier.cpu_times, &self.cpu_times, |&time| time)
    }

    /// How long all threads together have waited for a core.
    pub fn waiting_since(&self, earlier: &Self) -> Duration {
        growth(&earlier.threads, &self.threads, |times| times.waiting)
    }

    pub fn has_process_ended_since(&self, earlier: &Self) -> bool {
        earlier.cpu_times.keys().any(|id| !self.cpu_times.contains_key(id))
    }

    /// Whether the system counts no waits, or a thread has ended and taken its count with it.
    pub fn has_unknown_waits_since(&self, earlier: &Self) -> bool {
        self.threads.is_empty() || self.has_thread_ended_since(earlier)
    }

    /// A thread that was never seen shows by processor time that no other thread accounts for.
    fn has_thread_ended_since(&self, earlier: &Self) -> bool {
        let running = growth(&earlier.threads, &self.threads, |times| times.running);
        self.cpu_time_since(earlier) > running
            || earlier.threads.keys().any(|id| !self.threads.contains_key(id))
    }
}

/// By how much the times have grown in all. An id that is new began at zero.
fn growth<T>(
    earlier: &HashMap<u32, T>,
    later: &HashMap<u32, T>,
    time_of: fn(&T) -> Duration,
) -> Duration {
    let before = |id| earlier.get(id).map(time_of).unwrap_or_default();
    later.iter().map(|(id, value)| time_of(value).saturating_sub(before(id))).sum()
}
