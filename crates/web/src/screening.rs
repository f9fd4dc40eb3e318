//! The viewer's routes, under `/matches/NUMBER/`, for any source of matches.

use std::hash::Hash;
use std::num::NonZero;
use std::sync::{Arc, Mutex};

use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use botyard_core::Replay;
use botyard_core::live::MatchEvent;
use botyard_core::lock;
use botyard_runner::AnyGame;
use botyard_runner::playback::{Playback, TimelineCursor};
use lru::LruCache;
use maud::html;
use serde::{Deserialize, Serialize};

use crate::page;

pub type SharedFilm = Arc<Mutex<Box<dyn Playback>>>;

/// Its methods may block. An error's text is shown to the visitor.
pub trait Programme: Clone + Send + Sync + 'static {
    fn game(&self, number: u64) -> anyhow::Result<&'static dyn AnyGame>;

    /// `None` if it has not begun. The headers tell who is asking.
    fn film(&self, number: u64, headers: &HeaderMap) -> anyhow::Result<Option<SharedFilm>>;
}

#[derive(Clone, Copy, Deserialize)]
struct Part {
    number: u64,
    #[serde(default)]
    seat: usize,
    #[serde(default)]
    chunk: usize,
}

pub fn routes<P: Programme>(programme: P) -> Router {
    let viewer = async |State(programme): State<P>, Path(number)| {
        off_thread(move || Ok(Html(page::viewer(programme.game(number)?, html! {})))).await
    };
    let timeline = async |programme, Query(known): Query<TimelineCursor>, part, headers| {
        ask::<P>(programme, part, headers, move |film, _| json(&film.timeline(known))).await
    };
    let answering = |question: fn(&mut dyn Playback, Part) -> Response| {
        get(move |programme, part, headers| ask::<P>(programme, part, headers, question))
    };
    Router::new()
        .route("/matches/{number}/", get(viewer))
        .route("/matches/{number}/header", answering(|film, _| json(film.header())))
        .route("/matches/{number}/timeline", get(timeline))
        .route(
            "/matches/{number}/scenes/{chunk}",
            answering(|film, it| json(&film.frames(it.chunk))),
        )
        .route(
            "/matches/{number}/seats/{seat}/{chunk}",
            answering(|film, it| json(&film.exchanges(it.seat, it.chunk))),
        )
        .with_state(programme)
}

async fn ask<P: Programme>(
    State(programme): State<P>,
    Path(part): Path<Part>,
    headers: HeaderMap,
    question: impl FnOnce(&mut dyn Playback, Part) -> Response + Send + 'static,
) -> Response {
    off_thread(move || {
        let film = programme.film(part.number, &headers)?;
        Ok(film.map_or_else(|| json(&()), |film| question(&mut **lock(&film), part)))
    })
    .await
}

pub(crate) async fn off_thread<Answer: IntoResponse>(
    answer: impl FnOnce() -> anyhow::Result<Answer> + Send + 'static,
) -> Response {
    let respond = || answer().map_err(|error| (StatusCode::NOT_FOUND, format!("{error:#}")));
    let answered = tokio::task::spawn_blocking(move || respond().into_response()).await;
    answered.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}

pub(crate) fn json(message: &impl Serialize) -> Response {
    ([(header::CACHE_CONTROL, "no-store")], Json(message)).into_response()
}

/// The films that were watched last.
pub struct Films<Key>(Mutex<LruCache<Key, SharedFilm>>);

impl<Key: Hash + Eq> Films<Key> {
    const MOST: NonZero<usize> = NonZero::new(32).unwrap();

    pub fn get_or_make(
        &self,
        key: Key,
        load: impl FnOnce() -> anyhow::Result<Replay>,
    ) -> anyhow::Result<SharedFilm> {
        if let Some(film) = lock(&self.0).get(&key) {
            return Ok(film.clone());
        }
        let replay = load()?;
        let film = botyard_runner::game(&replay.result.game)?.film(replay.opening())?;
        let film = Arc::new(Mutex::new(film));
        let growing = film.clone();
        std::thread::spawn(move || develop(&growing, replay.events()));
        Ok(lock(&self.0).get_or_insert(key, || film).clone())
    }
}

impl<Key: Hash + Eq> Default for Films<Key> {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(Self::MOST)))
    }
}

pub(crate) fn develop(film: &SharedFilm, events: impl IntoIterator<Item = MatchEvent>) {
    if let Err(error) = events.into_iter().try_for_each(|cue| lock(film).push(cue)) {
        tracing::debug!("cannot show the rest of the match: {error:#}");
    }
    lock(film).close();
}
