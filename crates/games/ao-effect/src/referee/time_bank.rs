//! The real time that a program has for all its answers, while the virtual clock waits for it.

use std::time::Duration;

use botyard_aos::Message;
use botyard_core::settings::DurationSetting;
use botyard_core::{Fault, Status};
use botyard_referee::Precision;

/// The bank holds this many times the `timeout`.
const CAPACITY_IN_TIMEOUTS: u32 = 10;
/// A shorter `timeout` than this does not make the bank any smaller.
const LEAST_TIMEOUT: Duration = Duration::from_secs(1);
/// What a message from another process brings, so that a rival's flood ruins no frugal bot.
const TIME_PER_MESSAGE: Duration = Duration::from_millis(2);

/// A token bucket of time, which starts full. Each virtual second refills half the `timeout`.
pub struct TimeBank {
    timeout: Duration,
    /// How much is missing from a full bank.
    used: Duration,
    /// The virtual time of the latest message, in milliseconds.
    now: u64,
}

impl TimeBank {
    pub fn new(timeout: Duration) -> Self {
        Self { timeout: timeout.max(LEAST_TIMEOUT), used: Duration::ZERO, now: 0 }
    }

    /// How the next answer has to be timed.
    pub fn precision(&self) -> Precision {
        Precision::for_budget(self.used, self.capacity())
    }

    /// Pays for the answer to a message, and gives a fault if the bank does not cover it.
    pub fn pay(&mut self, message: &Message, took: Duration) -> Result<(), Fault> {
        let passed = Duration::from_millis(message.at.saturating_sub(self.now));
        self.now = message.at;
        self.used = self.used.saturating_sub(self.refill_rate().mul_f64(passed.as_secs_f64()));
        let is_from_another = message.from != message.to;
        self.used += if is_from_another { took.saturating_sub(TIME_PER_MESSAGE) } else { took };
        if self.used <= self.capacity() {
            return Ok(());
        }
        let capacity = DurationSetting(self.capacity());
        let rate = DurationSetting(self.refill_rate());
        let cause = format!(
            "its answers took too long together: it may think for {rate} in each second of play, \
             and has used up its reserve of {capacity}"
        );
        Err(Fault::new(Status::OverBudget, cause))
    }

    fn capacity(&self) -> Duration {
        CAPACITY_IN_TIMEOUTS * self.timeout
    }

    /// The time that comes back in a virtual second.
    fn refill_rate(&self) -> Duration {
        self.timeout / 2
    }
}

#[cfg(test)]
mod tests {
    use botyard_aos::{Content, Id};

    use super::*;
    use crate::rules::ARENA;

    /// How many of 100,000 messages are paid for, if they come and take as the milliseconds say.
    fn paid(from: Id, interval: u64, took: u64) -> usize {
        let mut bank = TimeBank::new(Duration::from_secs(1));
        let content = Content::action("Tick").into();
        let mut message = Message { number: 1, at: 0, from, to: ARENA, content };
        let mut pay = || {
            message.at += interval;
            bank.pay(&message, Duration::from_millis(took)).is_ok()
        };
        (0..100_000).take_while(|_| pay()).count()
    }

    #[test]
    fn half_of_the_virtual_time_lasts_for_ever_and_more_uses_up_the_reserve() {
        assert_eq!(paid(ARENA, 250, 125), 100_000);
        assert_eq!(paid(ARENA, 250, 500), 26);
    }

    #[test]
    fn a_flood_costs_a_quick_bot_nothing_unless_it_is_its_own() {
        assert_eq!(paid(Id::of_secret(b"rival"), 0, 2), 100_000);
        assert_eq!(paid(ARENA, 0, 2), 5000);
    }
}
