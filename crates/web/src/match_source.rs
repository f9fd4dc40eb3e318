//! Where the viewer gets its matches from: a host, a tournament's folder or a contest.

use std::fmt::Display;

use axum::http::HeaderMap;
use axum::response::Response;
use botyard_referee::Game;

use crate::playback::Question;

/// Gives the viewer matches by their numbers.
pub trait MatchSource: Clone + Send + Sync + 'static {
    /// Why a match cannot be shown. The visitor is given its text.
    type Error: Display;

    /// The name of the site at `/`, if the viewer is to have a link back to it.
    fn home_name(&self) -> Option<&str> {
        None
    }

    /// A word that changes if another match takes this number while the server runs.
    fn edition(&self, _number: u64) -> String {
        String::new()
    }

    /// The game of a match.
    fn game(&self, number: u64) -> impl Future<Output = Result<&'static Game, Self::Error>> + Send;

    /// The response to a question about a match, whose body is `null` if the match has not begun.
    /// The headers tell who is asking.
    fn answer(
        &self,
        number: u64,
        question: Question,
        headers: &HeaderMap,
    ) -> impl Future<Output = Result<Response, Self::Error>> + Send;
}
