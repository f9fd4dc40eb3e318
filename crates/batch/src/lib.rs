//! Many matches: a [`Pool`] plays them on this machine's cores or on a [`fleet`], for a
//! [`tournament`], a [`compare`], a class's [`grade`]s or a contest.

pub mod compare;
mod entrants;
mod error;
#[cfg(test)]
mod examples;
pub mod fleet;
pub mod grade;
mod hold;
mod job;
mod local;
mod pool;
mod problem;
mod resources;
pub mod tournament;
mod urls;
mod versioned;
mod versions;

pub use error::{BatchError, BotFailure, ForeignMatch, MachineFaults, UnpreparedBot, with_causes};
pub use hold::wait_until_failure_stands;
pub use job::{FinishedJob, JobFailure, MatchJob, PlayedMatch, ReplyTimes};
pub use pool::Pool;
pub use problem::{Problem, ProblemKind};
pub use resources::Resources;
pub use urls::UrlClaim;
