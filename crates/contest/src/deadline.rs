//! The deadline, which can move while the server runs, and the entries that have met it.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use botyard_core::lock;
use jiff::Timestamp;

use crate::api_error::ApiError;

/// When uploads close.
pub struct Deadline {
    time: Mutex<Option<Timestamp>>,
    /// How long after the deadline an upload that has begun in time may take to arrive whole.
    pub grace: Duration,
    /// Each request that has begun in time holds a clone of this until it is dealt with.
    timely_requests: Arc<()>,
}

/// When a request began to arrive. If that was in time, the final waits until this is dropped.
#[derive(Clone)]
pub struct Arrival {
    pub began: Timestamp,
    _holds_up_final: Option<Arc<()>>,
}

impl Deadline {
    pub fn new(time: Option<Timestamp>, grace: Duration) -> Self {
        Self { time: Mutex::new(time), grace, timely_requests: Arc::default() }
    }

    /// The deadline, if the contest has one.
    pub fn get(&self) -> Option<Timestamp> {
        *lock(&self.time)
    }

    /// Only `Contest::move_deadline` calls this, as the database must change with it.
    pub(crate) fn set(&self, time: Option<Timestamp>) {
        *lock(&self.time) = time;
    }

    pub fn has_passed(&self) -> bool {
        has_passed_at(self.get(), Timestamp::now())
    }

    /// Whether it has passed, and every entry that met it has been stored or refused.
    pub fn are_all_entries_in(&self) -> bool {
        let time = lock(&self.time);
        has_passed_at(*time, Timestamp::now()) && Arc::strong_count(&self.timely_requests) == 1
    }

    /// Notes that a request begins to arrive now.
    pub fn arrival(&self) -> Arrival {
        // The clock is read under the lock, so that no final begins between that and the clone.
        let time = lock(&self.time);
        let began = Timestamp::now();
        let is_in_time = !has_passed_at(*time, began);
        Arrival { began, _holds_up_final: is_in_time.then(|| self.timely_requests.clone()) }
    }

    /// Refuses an entry that began to arrive too late.
    pub fn check(&self, arrival: &Arrival) -> Result<(), ApiError> {
        if has_passed_at(self.get(), arrival.began) {
            return Err(ApiError::forbidden("the deadline has passed"));
        }
        Ok(())
    }

    /// Refuses the rest of an upload once the grace is over.
    pub fn check_grace(&self) -> Result<(), ApiError> {
        if has_passed_at(self.get(), Timestamp::now() - self.grace) {
            let seconds = self.grace.as_secs_f64();
            return Err(ApiError::forbidden(format!(
                "the upload began in time, but was not whole {seconds} seconds after the deadline"
            )));
        }
        Ok(())
    }
}

fn has_passed_at(deadline: Option<Timestamp>, moment: Timestamp) -> bool {
    deadline.is_some_and(|deadline| deadline <= moment)
}

#[cfg(test)]
mod tests {
    use super::*;

    const MINUTE: Duration = Duration::from_mins(1);

    #[test]
    fn a_request_that_began_in_time_is_accepted_and_waited_for() {
        let deadline = Deadline::new(None, MINUTE);
        let timely = deadline.arrival();
        deadline.set(Some(timely.began + Duration::from_nanos(1)));
        let late = deadline.arrival();

        assert!(deadline.check(&timely).is_ok());
        assert_eq!(deadline.check(&late).unwrap_err().message, "the deadline has passed");
        assert!(!deadline.are_all_entries_in());
        drop(timely);
        assert!(deadline.are_all_entries_in());
    }

    #[test]
    fn the_grace_counts_from_the_deadline() {
        let passed = Some(Timestamp::now() - 2 * MINUTE);
        assert!(Deadline::new(passed, 3 * MINUTE).check_grace().is_ok());
        assert!(Deadline::new(passed, MINUTE).check_grace().is_err());
    }
}
