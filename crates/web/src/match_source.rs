//! Where the viewer gets its matches from: a host, a tournament's folder or a contest.

use std::fmt::Display;

use axum::http::HeaderMap;
use botyard_referee::Game;

use crate::SharedPlayback;

/// Gives the viewer matches by their numbers. Its methods may block.
pub trait MatchSource: Clone + Send + Sync + 'static {
    /// Why a match cannot be shown. The visitor is given its text.
    type Error: Display;

    /// The name of the site at `/`, if the viewer is to have a link back to it.
    fn home_name(&self) -> Option<&str> {
        None
    }

    /// The game of a match.
    fn game(&self, number: u64) -> Result<&'static Game, Self::Error>;

    /// The playback of a match, or `None` if it has not begun. The headers tell who is asking.
    fn playback(
        &self,
        number: u64,
        headers: &HeaderMap,
    ) -> Result<Option<SharedPlayback>, Self::Error>;
}
