//! One match of many, and what is kept of it.

use botyard_core::MatchResult;
use botyard_referee::{MatchError, MatchSpec, RunContext, StopToken, play_once};
use serde::{Deserialize, Serialize};

use crate::Problem;
use crate::error::with_causes;

/// A match for a pool to play.
#[derive(Debug)]
pub struct MatchJob {
    /// Whoever submits the job chooses its id.
    pub id: u64,
    pub spec: MatchSpec,
    pub wants_replay: bool,
}

/// A job that has come back from a pool.
pub struct FinishedJob {
    pub id: u64,
    /// The match, or why it could not be played, which is never a bot's fault.
    pub outcome: Result<PlayedMatch, JobFailure>,
}

/// Why a job's match has no result.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum JobFailure {
    /// A machine has failed to play it, so another try may succeed.
    #[error("{0}")]
    Machine(String),
    /// The game or its script has failed, and would fail again.
    #[error("{0}")]
    Game(String),
    /// The fleet has no room for the bot in this seat. Other bots' matches can still be played.
    #[error("{cause}")]
    BotRefused { seat: usize, cause: String },
}

impl From<MatchError> for JobFailure {
    fn from(error: MatchError) -> Self {
        let cause = with_causes(&error);
        if error.is_the_games_fault() { Self::Game(cause) } else { Self::Machine(cause) }
    }
}

/// What is kept of a job's match.
#[derive(Debug, Serialize, Deserialize)]
pub struct PlayedMatch {
    pub result: MatchResult,
    /// Each seat's reply times.
    pub replies: Vec<ReplyTimes>,
    /// What went wrong with the bots, in seat order.
    #[serde(default)]
    pub problems: Vec<Problem>,
    /// The bytes of the replay's file. They are empty unless the job wanted them.
    #[serde(skip)]
    pub replay: Vec<u8>,
}

impl PlayedMatch {
    /// Whether a bot was removed for a fault.
    pub(crate) fn has_fault(&self) -> bool {
        self.result.players.iter().any(|player| player.status.is_fault())
    }
}

/// How long a bot took to answer.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct ReplyTimes {
    pub count: u64,
    pub total_micros: u64,
    pub slowest_micros: u64,
}

impl ReplyTimes {
    fn of(reply_micros: &[u32]) -> Self {
        let times = reply_micros.iter().copied().map(u64::from);
        Self {
            count: reply_micros.len() as u64,
            total_micros: times.clone().sum(),
            slowest_micros: times.max().unwrap_or(0),
        }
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
    /// Plays the match on this thread. If it is void, trying again is left to the pool.
    pub(crate) fn play(&self, stop: &StopToken) -> Result<PlayedMatch, MatchError> {
        let context = RunContext { stop: stop.clone(), events: None };
        let replay = play_once(&self.spec, &context)?;
        let bytes = if self.wants_replay { replay.to_bytes() } else { Vec::new() };
        let replies = replay.seats.iter().map(|seat| ReplyTimes::of(&seat.reply_micros)).collect();
        let problems = replay.seats.iter().flat_map(Problem::all_of).collect();
        Ok(PlayedMatch { result: replay.result, replies, problems, replay: bytes })
    }
}
