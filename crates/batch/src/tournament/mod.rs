//! A tournament: its bots are made ready, and then its rounds are played.

mod changes;
#[cfg(test)]
mod examples;
mod folder;
mod manifest;
mod open;
mod play;
mod results;
mod schedule;
mod standings;
#[cfg(test)]
mod stored_tests;

pub use folder::{read, replay_name};
pub use manifest::{Entrant, System, TournamentConfig, TournamentManifest};
pub use open::Tournament;
pub use play::OpenTournament;
pub use results::{Duel, EntrantTotals, MatchRecord, Results};
pub use schedule::TournamentRound;
pub use standings::{BotProblem, EntrantDetails, EntrantStanding, TournamentSummary};
