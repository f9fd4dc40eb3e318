//! Where the viewer gets its matches from: a host, a tournament's folder or a contest.

use axum::http::HeaderMap;
use botyard_referee::Game;

use crate::SharedPlayback;

/// Gives the viewer matches by their numbers. Its methods may block. The visitor is shown the text
/// of an error.
pub trait MatchSource: Clone + Send + Sync + 'static {
    /// The game of a match.
    fn game(&self, number: u64) -> anyhow::Result<&'static Game>;

    /// The playback of a match, or `None` if it has not begun. The headers tell who is asking.
    fn playback(&self, number: u64, headers: &HeaderMap) -> anyhow::Result<Option<SharedPlayback>>;
}
