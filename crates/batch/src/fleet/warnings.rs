//! Warning of a lasting problem without filling the log.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::time::{Duration, Instant};

use botyard_core::text::printable;

const REPEAT_AFTER: Duration = Duration::from_secs(60);

/// The warnings that were logged lately, each with its time.
#[derive(Default)]
pub struct RecentWarnings(HashMap<String, Instant>);

impl RecentWarnings {
    /// Logs the warning, unless the same one was logged within the last minute.
    pub fn warn(&mut self, warning: String) {
        self.0.retain(|_, logged| logged.elapsed() < REPEAT_AFTER);
        if let Entry::Vacant(new) = self.0.entry(warning) {
            tracing::warn!("{}", printable(new.key()));
            new.insert(Instant::now());
        }
    }
}
