//! The projector's site. It shows only what is public, whoever asks.

use std::io;

use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use botyard_core::lock;
use botyard_referee::Game;

use super::Classroom;
use crate::playback::Question;
use crate::shared_playback::answer_from;
use crate::site::lobby_routes;
use crate::{MatchSource, Site, viewer_routes};

/// A classroom's matches, as the whole room may see them.
#[derive(Clone)]
struct Projector(Classroom);

impl Classroom {
    /// The site with the page for the projector.
    pub fn projector_site(&self) -> Site {
        let state = self.state.clone();
        let lobby = lobby_routes(self.game, move || lock(&state).lobby.status());
        Site { router: lobby.merge(viewer_routes(Projector(self.clone()))) }
    }
}

impl MatchSource for Projector {
    type Error = io::Error;

    async fn game(&self, number: u64) -> io::Result<&'static Game> {
        if self.0.live_rounds.find(number).is_none() {
            self.0.replays.check_kept(number)?;
        }
        Ok(self.0.game)
    }

    async fn answer(
        &self,
        number: u64,
        question: Question,
        headers: &HeaderMap,
    ) -> io::Result<Response> {
        match (self.0.live_rounds.find(number), question) {
            (Some(_), Question::Exchanges { .. }) => Ok("[]".into_response()),
            (Some(playback), _) => Ok(answer_from(playback, question).await),
            (None, _) => self.0.answer_from_replay(number, Vec::new(), question, headers).await,
        }
    }
}
