//! What Botyard shows in a browser: the viewer, a host's lobby and a tournament's report.
//!
//! A [`ViewerServer`] serves a [`Site`]. [`export`] and [`report`] make pages that need no server.
//! Another server, such as a contest's, adds the viewer to its own routes with [`viewer_routes`].

#[cfg(test)]
mod examples;
mod export;
pub mod figures;
mod live_matches;
mod lobby_status;
mod match_source;
pub mod page;
pub mod playback;
mod playback_cache;
mod report;
mod responses;
mod scripts;
mod server;
mod shared_playback;
mod site;
#[cfg(test)]
mod site_tests;
mod viewer_routes;

pub use export::export;
pub use live_matches::LiveMatches;
pub use lobby_status::LobbyStatus;
pub use match_source::MatchSource;
pub use playback_cache::PlaybackCache;
pub use report::{Links, report};
pub use server::{ViewerServer, ViewerServerError};
pub use shared_playback::SharedPlayback;
pub use site::{Landing, Site};
pub use viewer_routes::viewer_routes;
