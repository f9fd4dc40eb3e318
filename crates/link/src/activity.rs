//! What the system says of the processes that it runs: who has computed, and who has waited.

use std::collections::HashMap;
use std::time::Duration;

/// A bot's processes at one moment. It is empty for a bot whose processes cannot be seen.
#[derive(Debug, Clone, Default)]
pub struct Activity {
    /// The processor time of each process so far, by its id.
    pub cpu_times: HashMap<u32, Duration>,
    /// How long each thread has waited for a core so far, by its id. A wait counts once it is over.
    pub waits: HashMap<u32, Duration>,
    /// How many threads are running, or are waiting for a core.
    pub runnable_threads: u32,
    /// How long the processes that look after the bot have waited for a core so far.
    pub waiting_of_helpers: Duration,
}

/// How one thread has spent its time so far, apart from sleeping.
#[derive(Debug, Clone, Copy, Default)]
pub struct ThreadTimes {
    pub running: Duration,
    /// The time in which it waited for a core.
    pub waiting: Duration,
}

impl Activity {
    pub fn cpu_time_since(&self, earlier: &Self) -> Duration {
        growth(&earlier.cpu_times, &self.cpu_times)
    }

    /// How long all threads together have waited for a core.
    pub fn waiting_since(&self, earlier: &Self) -> Duration {
        growth(&earlier.waits, &self.waits)
    }

    pub fn has_process_ended_since(&self, earlier: &Self) -> bool {
        earlier.cpu_times.keys().any(|id| !self.cpu_times.contains_key(id))
    }
}

/// By how much the times have grown in all. An id that is new began at zero.
fn growth(earlier: &HashMap<u32, Duration>, later: &HashMap<u32, Duration>) -> Duration {
    let before = |id| earlier.get(id).copied().unwrap_or_default();
    later.iter().map(|(id, time)| time.saturating_sub(before(id))).sum()
}
