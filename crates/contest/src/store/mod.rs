//! The database. All SQL is in this folder, as methods of [`Db`].

mod connections;
mod db;
mod deadline;
mod fixtures;
mod matches;
mod replay_reader;
mod series;
mod standings;
mod teams;
#[cfg(test)]
mod tests;
mod versions;

pub use connections::{FILE_NAME, Store};
pub use db::Db;
pub use fixtures::{Fixture, PairingKind};
pub use matches::{MATCHES_PER_PAGE, Match, MatchSeat, RatedSeat, replay_is_gone};
pub use series::SeriesKind;
pub use standings::{RatingPoint, VersionStanding, VersionStats};
pub use teams::{Credentials, Principal, Team};
pub use versions::{CheckStatus, Version, VersionKind};
