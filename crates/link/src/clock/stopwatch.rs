//! Working out a bot's own time from samples of what it is doing.

use std::mem;
use std::time::{Duration, Instant};

use crate::activity::{Activity, ThreadTimes};

/// A timer that fires this much too late shows no suspension.
const TIMER_SLACK: Duration = Duration::from_millis(if cfg!(windows) { 20 } else { 5 });
/// The processor time of a running thread can be a scheduler tick behind.
pub const SCHEDULER_TICK: Duration = Duration::from_millis(if cfg!(windows) { 16 } else { 10 });

/// The bot, and the thread that times it, at one moment.
#[derive(Debug, Clone)]
pub struct Sample {
    pub at: Instant,
    pub bot: Activity,
    pub referee: ThreadTimes,
}

/// Adds up a bot's own time, from each sample to the next.
pub struct Stopwatch {
    latest: Sample,
    /// How many cores the bot may use at once.
    cores: u32,
    own: Duration,
    /// The real time so far, without that in which Botyard was suspended.
    awake: Duration,
    /// What has happened since the bot was last seen asleep. Some of its waits may not be over.
    unsettled: Interval,
}

/// What happened between two samples.
#[derive(Default, Clone, Copy)]
struct Interval {
    /// Its length, without the time in which Botyard was suspended.
    awake: Duration,
    /// How long the bot's computing would have taken with its cores to itself.
    computing: Duration,
    /// How long the bot's threads waited for a core.
    waiting: Duration,
}

impl Interval {
    fn extend(&mut self, next: Self) {
        self.awake += next.awake;
        self.computing += next.computing;
        self.waiting += next.waiting;
    }

    /// The time in which the bot neither computed nor waited, if all its waits are over.
    fn sleeping(self) -> Duration {
        self.awake.saturating_sub(self.computing + self.waiting)
    }
}

impl Stopwatch {
    /// Starts at a sample, before which the bot has had the time `used`.
    pub fn start(first: Sample, used: Duration, cores: u32) -> Self {
        Self { latest: first, cores, own: used, awake: used, unsettled: Interval::default() }
    }

    pub fn own_time(&self) -> Duration {
        self.own.min(self.awake)
    }

    /// How long the bot has been kept waiting for a core.
    pub fn held_up(&self) -> Duration {
        self.awake.saturating_sub(self.own)
    }

    /// Adds a sample of a bot that has not finished. It was due `planned` after the one before.
    pub fn add(&mut self, sample: Sample, planned: Duration) {
        let interval = self.interval_to(&sample, planned);
        let is_asleep = sample.bot.runnable_threads == 0;
        self.awake += interval.awake;
        if sample.bot.has_process_ended_since(&self.latest.bot) {
            // Its last computing cannot be seen, so a bot could hide its work in brief processes.
            self.own += interval.awake;
            self.unsettled = Interval::default();
        } else {
            self.own += interval.computing;
            self.unsettled.extend(interval);
            if sample.bot.has_unknown_waits_since(&self.latest.bot) {
                // They would be taken for sleep.
                self.unsettled = if is_asleep { interval } else { Interval::default() };
            }
            if is_asleep {
                self.own += mem::take(&mut self.unsettled).sleeping();
            }
        }
        self.latest = sample;
    }

    /// Gives the own time of a bot that has finished before its next sample was due.
    pub fn stop(mut self, last: &Sample, planned: Duration) -> Duration {
        let Interval { awake, computing, waiting } = self.interval_to(last, planned);
        // The reply may have lain there while the referee waited for a core.
        let unnoticed = last.referee.waiting.saturating_sub(self.latest.referee.waiting);
        self.awake += awake;
        self.own += computing.max(awake.saturating_sub(waiting + unnoticed));
        self.own_time()
    }

    fn interval_to(&self, sample: &Sample, planned: Duration) -> Interval {
        let earlier = &self.latest;
        let awake = sample.at - earlier.at - suspension(earlier, sample, planned);
        let threads = earlier.bot.runnable_threads.max(sample.bot.runnable_threads);
        let computing = sample.bot.cpu_time_since(&earlier.bot) / threads.clamp(1, self.cores);
        Interval {
            awake,
            computing: computing.min(awake + SCHEDULER_TICK),
            waiting: sample.bot.waiting_since(&earlier.bot),
        }
    }
}

/// How much of a sample's delay neither work nor load explains. Botyard was suspended that long.
fn suspension(earlier: &Sample, sample: &Sample, planned: Duration) -> Duration {
    let busy = |sample: &Sample| sample.referee.running + sample.referee.waiting;
    let explained = planned + busy(sample).saturating_sub(busy(earlier));
    let unexplained = (sample.at - earlier.at).saturating_sub(explained);
    if unexplained > TIMER_SLACK { unexplained } else { Duration::ZERO }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLANNED: Duration = Duration::from_millis(100);

    /// What happens from one sample to the next, in milliseconds.
    #[derive(Default, Clone, Copy)]
    struct Step {
        /// How much later than planned the sample is taken.
        delay: u64,
        cpu: u64,
        cpu_of_ended_threads: u64,
        waiting: u64,
        runnable_threads: u32,
        referee_waiting: u64,
        /// Whether the bot's process ends, and another takes its place.
        is_replaced: bool,
    }

    fn after(earlier: &Sample, step: Step) -> Sample {
        let millis = Duration::from_millis;
        let mut sample = earlier.clone();
        sample.at += PLANNED + millis(step.delay);
        sample.referee.waiting += millis(step.referee_waiting);
        let mut id = earlier.bot.cpu_times.keys().copied().next().unwrap_or(1);
        if step.is_replaced {
            sample.bot = Activity::default();
            id += 1;
        }
        sample.bot.runnable_threads = step.runnable_threads;
        *sample.bot.cpu_times.entry(id).or_default() += millis(step.cpu);
        let thread = sample.bot.threads.entry(id).or_default();
        thread.running += millis(step.cpu - step.cpu_of_ended_threads);
        thread.waiting += millis(step.waiting);
        sample
    }

    fn stopwatch(cores: u32) -> Stopwatch {
        let bot =
            Activity { cpu_times: [(1, Duration::from_secs(9))].into(), ..Default::default() };
        let first = Sample { at: Instant::now(), bot, referee: ThreadTimes::default() };
        Stopwatch::start(first, Duration::ZERO, cores)
    }

    /// The milliseconds of own time and of being held up, after ten such steps.
    fn after_ten(step: Step, cores: u32) -> (u128, u128) {
        let mut stopwatch = stopwatch(cores);
        for _ in 0..10 {
            stopwatch.add(after(&stopwatch.latest, step), PLANNED);
        }
        (stopwatch.own_time().as_millis(), stopwatch.held_up().as_millis())
    }

    #[test]
    fn on_an_idle_machine_computing_and_sleeping_count_in_full() {
        let computing = Step { cpu: 100, runnable_threads: 1, ..Step::default() };
        assert_eq!(after_ten(computing, 4), (1000, 0));
        assert_eq!(after_ten(Step::default(), 4), (1000, 0));
    }

    #[test]
    fn waiting_for_a_core_does_not_count_even_before_the_system_reports_it() {
        let crowded = Step { cpu: 10, runnable_threads: 1, ..Step::default() };
        assert_eq!(after_ten(crowded, 1), (100, 900));
        let slow_to_wake = Step { cpu: 10, waiting: 60, ..Step::default() };
        assert_eq!(after_ten(slow_to_wake, 1), (400, 600));
    }

    /// The own time after such a step, and then one at whose end the bot sleeps.
    fn once_asleep(step: Step) -> u128 {
        let mut stopwatch = stopwatch(1);
        stopwatch.add(after(&stopwatch.latest, step), PLANNED);
        stopwatch.add(after(&stopwatch.latest, Step { waiting: 30, ..Step::default() }), PLANNED);
        stopwatch.own_time().as_millis()
    }

    #[test]
    fn sleep_between_bursts_of_work_counts_once_all_waits_are_known() {
        let busy = Step { cpu: 20, waiting: 10, runnable_threads: 1, ..Step::default() };
        assert_eq!(once_asleep(busy), 200 - 10 - 30);
        assert_eq!(once_asleep(Step { cpu_of_ended_threads: 5, ..busy }), 20 + 100 - 30);
    }

    #[test]
    fn where_the_system_counts_no_waits_only_a_bot_that_is_seen_asleep_has_slept() {
        let mut stopwatch = stopwatch(1);
        let crowded_out = Step { runnable_threads: 1, ..Step::default() };
        for step in [Step { cpu: 16, ..crowded_out }, crowded_out, crowded_out, Step::default()] {
            let mut sample = after(&stopwatch.latest, step);
            sample.bot.threads.clear();
            stopwatch.add(sample, PLANNED);
        }
        assert_eq!(stopwatch.own_time().as_millis(), 16 + 100);
    }

    #[test]
    fn waiting_behind_its_own_threads_counts() {
        let sixteen = Step { cpu: 200, waiting: 1400, runnable_threads: 16, ..Step::default() };
        assert_eq!(after_ten(sixteen, 2), (1000, 0));
        assert_eq!(after_ten(Step { cpu: 50, ..sixteen }, 2), (250, 750));
    }

    #[test]
    fn work_that_hides_in_brief_processes_counts() {
        let hidden = Step { cpu: 1, runnable_threads: 1, is_replaced: true, ..Step::default() };
        assert_eq!(after_ten(hidden, 1), (1000, 0));
    }

    #[test]
    fn a_suspension_is_nobodys_time() {
        assert_eq!(after_ten(Step { delay: 60_000, ..Step::default() }, 1), (1000, 0));
    }

    #[test]
    fn a_bot_that_sleeps_gains_nothing_from_a_referee_that_waits_for_a_core() {
        let busy_referee = Step { delay: 50, referee_waiting: 50, ..Step::default() };
        assert_eq!(after_ten(busy_referee, 1), (1500, 0));
    }

    #[test]
    fn a_reply_that_the_referee_is_slow_to_notice_is_no_slower() {
        let stopwatch = stopwatch(1);
        let step = Step { cpu: 5, referee_waiting: 90, ..Step::default() };
        let last = after(&stopwatch.latest, step);
        assert_eq!(stopwatch.stop(&last, PLANNED).as_millis(), 10);
    }
}
