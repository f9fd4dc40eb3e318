//! The viewer's routes, under `/matches/NUMBER/`, for any source of matches.

use axum::Router;
use axum::extract::{Path, Query, State};
use axum::http::HeaderMap;
use axum::response::{Html, Response};
use axum::routing::get;
use botyard_core::lock;
use maud::html;
use serde::Serialize;

use crate::playback::{Playback, TimelineCursor};
use crate::responses::{json, respond_blocking};
use crate::{MatchSource, page};

/// The routes of the viewer's page, and of the messages that the page asks for.
pub fn viewer_routes<Source: MatchSource>(source: Source) -> Router {
    Router::new()
        .route("/matches/{number}/", get(viewer_page::<Source>))
        .route("/matches/{number}/header", get(header::<Source>))
        .route("/matches/{number}/timeline", get(timeline::<Source>))
        .route("/matches/{number}/scenes/{chunk}", get(frames::<Source>))
        .route("/matches/{number}/seats/{seat}/{chunk}", get(exchanges::<Source>))
        .with_state(source)
}

async fn viewer_page<Source: MatchSource>(
    State(source): State<Source>,
    Path(number): Path<u64>,
) -> Response {
    respond_blocking(move || -> Result<_, Source::Error> {
        let game = source.game(number)?;
        Ok(Html(page::viewer(game, source.home_name(), html! {})))
    })
    .await
}

async fn header<Source: MatchSource>(
    State(source): State<Source>,
    Path(number): Path<u64>,
    headers: HeaderMap,
) -> Response {
    answer(source, number, headers, |playback| playback.header().clone()).await
}

async fn timeline<Source: MatchSource>(
    State(source): State<Source>,
    Query(cursor): Query<TimelineCursor>,
    Path(number): Path<u64>,
    headers: HeaderMap,
) -> Response {
    answer(source, number, headers, move |playback| playback.timeline(cursor)).await
}

async fn frames<Source: MatchSource>(
    State(source): State<Source>,
    Path((number, chunk)): Path<(u64, usize)>,
    headers: HeaderMap,
) -> Response {
    answer(source, number, headers, move |playback| playback.frames(chunk)).await
}

async fn exchanges<Source: MatchSource>(
    State(source): State<Source>,
    Path((number, seat, chunk)): Path<(u64, usize, usize)>,
    headers: HeaderMap,
) -> Response {
    answer(source, number, headers, move |playback| playback.exchanges(seat, chunk)).await
}

/// Responds with what `read` takes from a match's playback, or with `null` if it has not begun.
async fn answer<Source: MatchSource, Message: Serialize>(
    source: Source,
    number: u64,
    headers: HeaderMap,
    read: impl FnOnce(&mut Playback) -> Message + Send + 'static,
) -> Response {
    respond_blocking(move || -> Result<_, Source::Error> {
        let playback = source.playback(number, &headers)?;
        let message = playback.map(|playback| read(&mut lock(&playback)));
        Ok(json(&message))
    })
    .await
}
