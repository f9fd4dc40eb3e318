//! Charging a sandboxed bot for the computing that neither its clock nor its pause has caught.
//!
//! Botyard needs a core to pause a bot and to see a deadline pass. A bot with hundreds of busy
//! threads can put both off for seconds, so what it computes meanwhile comes off its next replies.

use std::time::Duration;

use super::stopwatch::{SCHEDULER_TICK, Sample};

/// The books are checked once this much real time is not accounted for, which keeps samples rare.
const UNCHECKED_TIME: Duration = Duration::from_millis(50);

/// One bot's account of overtime.
#[derive(Debug, Clone, Default)]
pub struct Overtime {
    latest: Option<Sample>,
    /// The time that the bot's clock has counted since that sample.
    counted: Duration,
    debt: Duration,
}

impl Overtime {
    pub fn needs_sample(&self) -> bool {
        let is_old = |latest: &Sample| latest.at.elapsed() > self.counted + UNCHECKED_TIME;
        self.latest.as_ref().is_none_or(is_old)
    }

    /// Adds to the debt what a bot with this many cores has computed unseen since the last sample.
    pub fn add(&mut self, sample: Sample, cores: u32) {
        if let Some(latest) = &self.latest {
            let computing = sample.bot.cpu_time_since(&latest.bot) / cores;
            let unseen = computing.saturating_sub(self.counted + SCHEDULER_TICK);
            // What it computed while Botyard was suspended is not its doing.
            let delay = waiting_of_botyard(&sample).saturating_sub(waiting_of_botyard(latest));
            self.debt += unseen.min(delay);
        }
        self.latest = Some(sample);
        self.counted = Duration::ZERO;
    }

    /// Notes time that the bot's clock has counted.
    pub fn count(&mut self, time: Duration) {
        self.counted += time;
    }

    /// Takes as much of the debt as a reply with this limit can pay.
    pub fn collect(&mut self, limit: Duration) -> Duration {
        let payment = self.debt.min(limit);
        self.debt -= payment;
        payment
    }
}

fn waiting_of_botyard(sample: &Sample) -> Duration {
    sample.referee.waiting + sample.bot.waiting_of_helpers
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;
    use crate::activity::{Activity, ThreadTimes};

    const SECOND: Duration = Duration::from_secs(1);

    fn sample(cpu_time: Duration, referee_waiting: Duration) -> Sample {
        let bot = Activity { cpu_times: [(1, cpu_time)].into(), ..Activity::default() };
        let referee = ThreadTimes { waiting: referee_waiting, ..ThreadTimes::default() };
        Sample { at: Instant::now(), bot, referee }
    }

    /// What three replies pay, after one that was counted as a second.
    fn payments(cpu_time: Duration, referee_waiting: Duration) -> [u128; 3] {
        let mut overtime = Overtime::default();
        overtime.add(sample(Duration::ZERO, Duration::ZERO), 1);
        overtime.count(SECOND);
        overtime.add(sample(cpu_time, referee_waiting), 1);
        [(); 3].map(|()| overtime.collect(SECOND).as_millis())
    }

    #[test]
    fn what_a_bot_computes_while_it_holds_botyard_up_comes_off_its_next_replies() {
        let tick = SCHEDULER_TICK.as_millis();
        assert_eq!(payments(3 * SECOND, 3 * SECOND), [1000, 1000 - tick, 0]);
    }

    #[test]
    fn neither_a_busy_machine_nor_a_suspension_makes_a_debt() {
        assert_eq!(payments(SECOND, 3 * SECOND), [0, 0, 0]);
        assert_eq!(payments(3 * SECOND, Duration::ZERO), [0, 0, 0]);
    }
}
