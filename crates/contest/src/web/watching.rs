//! The contest's matches in the viewer.

use std::sync::Arc;

use anyhow::Result;
use axum::http::HeaderMap;
use botyard_runner::AnyGame;
use botyard_web::screening::{Films, Programme, SharedFilm};

use super::Shared;
use super::visit::Visit;
use crate::store::Db;

#[derive(Clone)]
pub struct Matches {
    contest: Shared,
    /// By the match, and the seats whose logs are left out.
    films: Arc<Films<(u64, Vec<usize>)>>,
}

impl Matches {
    pub fn new(contest: Shared) -> Self {
        Self { contest, films: Arc::default() }
    }
}

impl Programme for Matches {
    fn game(&self, number: u64) -> Result<&'static dyn AnyGame> {
        let find = |db: Db| db.played_match(number).and_then(|it| db.replay(it.id).map(|_| it));
        let played = self.contest.store.read(find)?;
        Ok(botyard_runner::game(&played.game)?)
    }

    fn film(&self, number: u64, headers: &HeaderMap) -> Result<Option<SharedFilm>> {
        let visit = Visit::new(&self.contest, headers)?;
        Ok(Some(visit.read(|db| {
            let played = db.played_match(number)?;
            self.films
                .get_or_make((number, visit.hidden_seats(&played)), || visit.replay(db, &played))
        })?))
    }
}
