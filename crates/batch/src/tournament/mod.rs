//! A tournament: its bots are made ready, and then its rounds are played.

mod changes;
#[cfg(test)]
mod examples;
mod folder;
mod follower;
mod manifest;
mod open;
mod play;
mod record;
mod results;
mod standings;
#[cfg(test)]
mod stored_tests;
mod ties;
mod totals;

pub(crate) use changes::{Change, check_same_value};
pub use folder::{read, read_manifest, replay_name};
pub use follower::{FolderState, Follower};
pub use manifest::{Entrant, System, TournamentConfig, TournamentManifest};
pub use open::Tournament;
pub use play::OpenTournament;
pub use record::MatchRecord;
pub use results::{Duel, DuelMatch, Results};
pub use standings::{BotProblem, EntrantDetails, EntrantStanding, TournamentSummary};
pub use ties::{Byes, KnockoutTie, Seeding};
pub use totals::{EntrantTotals, LossReason, Losses, RepeatedProblem};
