//! The viewer's routes, under `/matches/NUMBER/`, for any source of matches.

use std::sync::LazyLock;

use axum::Router;
use axum::extract::{Path, Query, State};
use axum::http::HeaderMap;
use axum::response::{Html, Response};
use axum::routing::get;
use botyard_referee::fresh_seed;

use crate::playback::{Question, TimelineCursor};
use crate::responses::{as_json, respond};
use crate::{MatchSource, page};

/// Each answer says which match it is about, so that an open page never mixes two. The same
/// address may lead to another once a server has been started anew.
const IDENTITY_HEADER: &str = "botyard-match";
static SERVER_ID: LazyLock<u64> = LazyLock::new(|| fresh_seed().0);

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
    let page_of = |game| Html(page::viewer(game, source.home_name()));
    respond(source.game(number).await.map(page_of))
}

async fn header<Source: MatchSource>(
    State(source): State<Source>,
    Path(number): Path<u64>,
    headers: HeaderMap,
) -> Response {
    answer(source, number, headers, Question::Header).await
}

async fn timeline<Source: MatchSource>(
    State(source): State<Source>,
    Query(cursor): Query<TimelineCursor>,
    Path(number): Path<u64>,
    headers: HeaderMap,
) -> Response {
    answer(source, number, headers, Question::Timeline(cursor)).await
}

async fn frames<Source: MatchSource>(
    State(source): State<Source>,
    Path((number, chunk)): Path<(u64, usize)>,
    headers: HeaderMap,
) -> Response {
    answer(source, number, headers, Question::Frames { chunk }).await
}

async fn exchanges<Source: MatchSource>(
    State(source): State<Source>,
    Path((number, seat, chunk)): Path<(u64, usize, usize)>,
    headers: HeaderMap,
) -> Response {
    answer(source, number, headers, Question::Exchanges { seat, chunk }).await
}

async fn answer(
    source: impl MatchSource,
    number: u64,
    headers: HeaderMap,
    question: Question,
) -> Response {
    let identity = [(IDENTITY_HEADER, format!("{}-{}", *SERVER_ID, source.edition(number)))];
    let answer = source.answer(number, question, &headers).await;
    respond(answer.map(|body| (identity, as_json(body))))
}
