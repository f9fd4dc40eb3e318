//! A tournament: its bots are made ready, and then its rounds are played.

mod changes;
#[cfg(test)]
mod examples;
mod folder;
mod manifest;
mod open;
mod play;
mod results;
mod standings;
#[cfg(test)]
mod stored_tests;
mod ties;

pub use folder::{read, replay_name};
pub use manifest::{Entrant, System, TournamentConfig, TournamentManifest};
pub use open::Tournament;
pub use play::OpenTournament;
pub use results::{Duel, DuelMatch, EntrantTotals, MatchRecord, Results};
pub use standings::{BotProblem, EntrantDetails, EntrantStanding, TournamentSummary};
pub use ties::{Byes, KnockoutTie, Seeding};
