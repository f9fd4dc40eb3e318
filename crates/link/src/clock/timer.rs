//! Holding one bot to a limit on its own time.

use std::hash::{BuildHasher, RandomState};
use std::net::SocketAddr;
use std::pin::{Pin, pin};
use std::time::{Duration, Instant};

use botyard_core::settings::DurationSetting;

use super::location::Location;
use super::overtime::Overtime;
use super::stopwatch::{Sample, Stopwatch};
use crate::cores::{self, CorePermit};
use crate::platform::ProcessTree;

/// The first sample is taken after a fiftieth of the limit, or after this if that is sooner.
const LATEST_FIRST_SAMPLE: Duration = Duration::from_millis(20);
/// Samples follow a tenth of the limit apart, or this if that is less.
const LONGEST_INTERVAL: Duration = Duration::from_millis(100);
/// A bot may be held up for this many times its limit, and at least for [`LEAST_PATIENCE`].
const PATIENCE_IN_LIMITS: u32 = 20;
const LEAST_PATIENCE: Duration = Duration::from_secs(10);

/// Whether deadlines are kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Clock {
    Running,
    /// Nothing is ever late, so that a bot can sit in a debugger.
    Stopped,
}

/// How a quick reply is timed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Precision {
    /// By real time, which costs nothing. On a busy machine that is too much.
    #[default]
    Rough,
    /// By samples before and after, for when many quick replies add up to a limit.
    Exact,
}

impl Precision {
    /// Rough times may use up a tenth of a budget for many replies, and no more.
    pub fn for_budget(used: Duration, budget: Duration) -> Self {
        if used < budget / 10 { Self::Rough } else { Self::Exact }
    }
}

/// What came of waiting for a bot, and how much of its own time that took.
#[derive(Debug)]
pub struct Timed<T> {
    /// It is `None` if the limit passed first.
    pub output: Option<T>,
    pub took: Duration,
}

/// This machine is so busy that a deadline cannot be judged.
#[derive(Debug, thiserror::Error)]
#[error(
    "this machine is too busy: a bot waited over {} for a core",
    DurationSetting(*patience)
)]
pub struct Starved {
    patience: Duration,
}

/// Times one bot.
#[derive(Debug, Clone)]
pub struct Timer {
    clock: Clock,
    location: Location,
    /// Only a bot that is meant to rest between its turns has such an account.
    overtime: Option<Overtime>,
}

impl Timer {
    /// The timer for a bot that Botyard has not started, at this address if that is known.
    pub fn at(clock: Clock, address: Option<SocketAddr>) -> Self {
        let location = match address {
            Some(address) if address.ip().is_loopback() => Location::Port(address.port()),
            _ => Location::Elsewhere,
        };
        Self { clock, location, overtime: None }
    }

    pub(crate) fn of_tree(clock: Clock, tree: ProcessTree) -> Self {
        Self { clock, location: Location::Tree(tree), overtime: None }
    }

    /// The same timer, which also charges the bot for what it computes between its turns.
    pub fn charging_overtime(self) -> Self {
        Self { overtime: Some(Overtime::default()), ..self }
    }

    /// A timer for the same bot's exit, for which not even a bot in a debugger has for ever.
    pub fn for_exit(&self) -> Self {
        Self { clock: Clock::Running, location: self.location.clone(), overtime: None }
    }

    pub fn is_bot_elsewhere(&self) -> bool {
        matches!(self.location, Location::Elsewhere)
    }

    /// Waits until no other bot that Botyard has asked is thinking on this bot's core.
    pub async fn take_core(&self) -> Option<CorePermit> {
        if self.clock == Clock::Stopped || self.is_bot_elsewhere() {
            return None;
        }
        Some(cores::take_turn().await)
    }

    /// Gives the future's output, or `None` if the bot uses up `limit` first.
    pub async fn within<T>(
        &mut self,
        limit: Duration,
        future: impl Future<Output = T>,
    ) -> Result<Option<T>, Starved> {
        Ok(self.time(limit, Precision::Rough, future).await?.output)
    }

    /// Runs a future until it ends, or until the bot has used up `limit`.
    pub async fn time<T>(
        &mut self,
        limit: Duration,
        precision: Precision,
        future: impl Future<Output = T>,
    ) -> Result<Timed<T>, Starved> {
        let future = pin!(future);
        if self.clock == Clock::Stopped {
            let began = Instant::now();
            let output = Some(future.await);
            return Ok(Timed { output, took: began.elapsed() });
        }
        let debt = self.collect_debt(limit);
        let mut timed = self.time_afresh(limit - debt, precision, future).await?;
        if let Some(overtime) = &mut self.overtime {
            overtime.count(timed.took);
        }
        timed.took += debt;
        if debt == limit && !debt.is_zero() {
            timed.output = None;
        }
        Ok(timed)
    }

    /// How much of this limit the bot has used up beforehand.
    fn collect_debt(&mut self, limit: Duration) -> Duration {
        let Some(overtime) = &mut self.overtime else { return Duration::ZERO };
        if overtime.needs_sample() {
            overtime.add(self.location.sample(), cores::for_a_bot());
        }
        overtime.collect(limit)
    }

    /// Takes no sample at all of a bot that is quick.
    async fn time_afresh<T>(
        &mut self,
        limit: Duration,
        precision: Precision,
        mut future: Pin<&mut impl Future<Output = T>>,
    ) -> Result<Timed<T>, Starved> {
        let mut used = Duration::ZERO;
        if precision == Precision::Rough {
            used = LATEST_FIRST_SAMPLE.min(limit / 50);
            let began = Instant::now();
            if let Ok(output) = tokio::time::timeout(used, &mut future).await {
                return Ok(Timed { output: Some(output), took: began.elapsed().min(used) });
            }
        }
        let stopwatch = Stopwatch::start(self.location.sample(), used, cores::for_a_bot());
        self.time_by_samples(limit, stopwatch, future).await
    }

    async fn time_by_samples<T>(
        &mut self,
        limit: Duration,
        mut stopwatch: Stopwatch,
        mut future: Pin<&mut impl Future<Output = T>>,
    ) -> Result<Timed<T>, Starved> {
        let patience = LEAST_PATIENCE.max(limit.saturating_mul(PATIENCE_IN_LIMITS));
        while stopwatch.own_time() < limit {
            if stopwatch.held_up() > patience {
                return Err(Starved { patience });
            }
            let interval = next_interval(limit, limit - stopwatch.own_time());
            if let Ok(output) = tokio::time::timeout(interval, &mut future).await {
                let replied_at = Instant::now();
                let last = Sample { at: replied_at, ..self.location.sample() };
                let took = stopwatch.stop(&last, interval).min(limit);
                return Ok(Timed { output: Some(output), took });
            }
            stopwatch.add(self.location.sample(), interval);
        }
        // The bot may have finished before the last sample, so look once more at what has arrived.
        let output = tokio::select! {
            biased;
            output = future => Some(output),
            () = tokio::task::yield_now() => None,
        };
        Ok(Timed { output, took: limit })
    }
}

/// The time until the next sample. It varies, so that a bot cannot look busy just when it is seen.
fn next_interval(limit: Duration, time_left: Duration) -> Duration {
    let longest = LONGEST_INTERVAL.min(limit / 10);
    let percent = 20 + RandomState::new().hash_one(()) % 81;
    let interval = longest * percent as u32 / 100;
    interval.min(time_left.max(longest / 10))
}
