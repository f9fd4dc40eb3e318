//! Sharing a few places among jobs whose length nobody knows beforehand.
//!
//! The job that is not known to be slow goes first. If all places are taken, it takes the place of
//! one that has proved much slower, and that one starts again later. The jobs that have run longest
//! keep half of the places, so that slow jobs end too.

use std::num::NonZero;
use std::thread;
use std::time::Duration;

/// A job gives way only to one whose longest try was this many times shorter than its own.
const SLOWER_BY: u32 = 4;

/// Builds have places of their own, so that they hold up no upload that needs none.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    Builds,
    Checks,
}

/// A job that has a place.
pub struct RunningJob {
    pub id: u64,
    pub running_for: Duration,
    /// Its longest try so far, including this one.
    pub longest_try: Duration,
}

impl Lane {
    /// How many of its jobs run at once.
    pub fn places(self) -> usize {
        let cores = thread::available_parallelism().map_or(1, NonZero::get).clamp(4, 16);
        match self {
            Self::Builds => cores,
            // A check spends much of its time waiting for the bot.
            Self::Checks => cores * 3 / 2,
        }
    }

    /// For how long a job is never stopped.
    fn first_try(self) -> Duration {
        match self {
            Self::Builds => Duration::from_secs(3),
            Self::Checks => Duration::from_secs(10),
        }
    }

    /// The job of a full lane that gives way to one whose longest try took `waiting`, if any does.
    pub fn job_to_stop(self, mut running: Vec<RunningJob>, waiting: Duration) -> Option<u64> {
        running.sort_by_key(|job| job.running_for);
        running.truncate(running.len() / 2);
        let slowest = running.iter().max_by_key(|job| job.longest_try)?;
        (slowest.longest_try > self.first_try() + SLOWER_BY * waiting).then_some(slowest.id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each build's id is the number of seconds for which it has run.
    fn build_to_stop(running: [u64; 4], waiting_seconds: u64) -> Option<u64> {
        let job = |id| {
            let running_for = Duration::from_secs(id);
            RunningJob { id, running_for, longest_try: running_for }
        };
        Lane::Builds.job_to_stop(running.map(job).into(), Duration::from_secs(waiting_seconds))
    }

    #[test]
    fn a_new_build_takes_the_place_of_a_slow_one_but_not_of_the_oldest() {
        assert_eq!(build_to_stop([900, 4, 600, 1], 0), Some(4));
        assert_eq!(build_to_stop([900, 2, 600, 1], 0), None);
    }

    #[test]
    fn a_build_that_was_stopped_displaces_only_a_much_slower_one() {
        assert_eq!(build_to_stop([900, 600, 15, 1], 4), None);
        assert_eq!(build_to_stop([900, 600, 20, 1], 4), Some(20));
    }
}
