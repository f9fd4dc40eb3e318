//! Many matches: a [`Pool`] plays them on this machine's cores or on a [`fleet`], for a
//! [`tournament`], a [`compare`] or a contest.

pub mod compare;
mod cores;
mod field;
pub mod fleet;
mod job;
mod pool;
mod rules;
pub mod tournament;
mod urls;

pub use field::MachineFaults;
pub use job::{MatchJob, PlayedMatch, ReplyTimes};
pub use pool::{FinishedJob, Pool, Resources};
pub use rules::fingerprint;
pub use urls::UrlClaim;

use botyard_core::lock;
