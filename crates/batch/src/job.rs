//! One match of many, and what is kept of it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use botyard_core::MatchResult;
use botyard_runner::{Bot, MatchSpec, RunContext, StopToken};
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub struct MatchJob<Player = Bot> {
    /// Chosen by whoever submits it.
    pub id: u64,
    pub spec: MatchSpec<Player>,
    pub wants_replay: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct PlayedMatch {
    pub result: MatchResult,
    /// In seat order.
    pub replies: Vec<ReplyTimes>,
    /// As a file holds it. Empty unless the job wanted it.
    #[serde(skip)]
    pub replay: Vec<u8>,
}

/// How long a bot took to answer.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct ReplyTimes {
    pub count: u64,
    pub total_micros: u64,
    pub slowest_micros: u64,
}

impl ReplyTimes {
    fn of(micros: &[u32]) -> Self {
        let all = || micros.iter().copied().map(u64::from);
        let slowest_micros = all().max().unwrap_or(0);
        Self { count: micros.len() as u64, total_micros: all().sum(), slowest_micros }
    }

    pub fn add(&mut self, more: Self) {
        self.count += more.count;
        self.total_micros += more.total_micros;
        self.slowest_micros = self.slowest_micros.max(more.slowest_micros);
    }

    pub fn mean_micros(&self) -> u64 {
        self.total_micros / self.count.max(1)
    }
}

impl MatchJob {
    /// An error is never a bot's fault.
    pub(crate) fn play(&self, stop: &StopToken) -> anyhow::Result<PlayedMatch> {
        let game = botyard_runner::game(&self.spec.game)?;
        let context = RunContext { stop: stop.clone(), events: None };
        let played = catch_unwind(AssertUnwindSafe(|| game.play(&self.spec, &context)));
        let whole = played.unwrap_or_else(|_| anyhow::bail!("the referee panicked"))?;
        let replay = if self.wants_replay { whole.to_bytes() } else { Vec::new() };
        let replies = whole.seats.iter().map(|seat| ReplyTimes::of(&seat.reply_micros)).collect();
        Ok(PlayedMatch { result: whole.result, replies, replay })
    }
}
