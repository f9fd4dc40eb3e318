//! What Botyard shows in a browser: the viewer, a host's pages, a tournament's report and a
//! grading's pages.
//!
//! A [`ViewerServer`] serves a [`Site`]. [`export`] and [`report`] make pages that need no server.
//! Another server, such as a contest's, adds the viewer to its own routes with [`viewer_routes`].

mod classroom;
mod disclosure;
#[cfg(test)]
mod examples;
mod export;
pub mod figures;
mod grading;
mod live_matches;
mod lobby;
mod match_source;
pub mod page;
pub mod playback;
mod replay_cache;
mod report;
mod responses;
mod scripts;
mod sentences;
mod served_report;
mod server;
mod shared_playback;
mod site;
#[cfg(test)]
mod site_tests;
mod stored_match;
mod tournament_matches;
mod tournament_replays;
mod viewer_routes;

pub use classroom::{Classroom, is_host_folder};
pub use disclosure::Disclosure;
pub use export::{ExportError, LeftOut, export};
pub use grading::{GradingPages, PagesError};
pub use live_matches::LiveMatches;
pub use lobby::LobbyStatus;
pub use match_source::MatchSource;
pub use replay_cache::{Answer, ReplayCache};
pub use report::{Links, Report, match_page_name, report};
pub use server::{ViewerServer, ViewerServerError, serve_passed_connections};
pub use site::{Landing, Site};
pub use stored_match::{LoadError, StoredMatch};
pub use tournament_replays::TournamentReplays;
pub use viewer_routes::viewer_routes;
