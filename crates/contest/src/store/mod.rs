//! The database. All SQL is in this folder, as methods of [`Db`].

mod connections;
mod copy;
mod db;
mod deadline;
mod finals;
mod fixtures;
mod format;
mod match_search;
mod matches;
mod open_challenges;
mod replay_reader;
mod series;
mod space;
mod standings;
mod teams;
#[cfg(test)]
mod tests;
mod uploads;
mod versions;

pub use connections::{FILE_NAME, Store};
pub use copy::copy_database;
pub use db::Db;
pub use finals::{Final, FinalState};
pub use fixtures::{Fixture, PairingKind};
pub use format::SERVER_LOCK;
pub use match_search::{FoundMatches, MatchFilter, MatchKind, Outcome};
pub use matches::{MATCHES_PER_PAGE, Match, MatchSeat, RatedSeat, replay_is_gone};
pub use open_challenges::OpenChallenge;
pub use series::SeriesKind;
pub use standings::{RatingPoint, VersionStanding, VersionStats};
pub use teams::{Credentials, Principal, Team};
pub use versions::{CheckStatus, Version, VersionKind};
