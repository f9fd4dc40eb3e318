//! The viewer's server. It has a thread to itself, and ends with the program.

use std::net::{IpAddr, SocketAddr, TcpListener};

use anyhow::Context;
use axum::Router;
use axum::extract::{Path, Query, Request, State};
use axum::http::uri::Authority;
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::serve::ListenerExt;
use botyard_runner::film::{Film, Known};
use maud::html;
use serde_json::Value;

use crate::gallery::{Gallery, lock};
use crate::page;

/// What the address alone leads to.
#[derive(Clone, Copy)]
pub enum Front {
    FirstMatch,
    Lobby,
}

pub struct Server {
    pub address: SocketAddr,
}

impl Server {
    pub fn start(gallery: Gallery, front: Front, wanted: SocketAddr) -> anyhow::Result<Self> {
        let listener =
            TcpListener::bind(wanted).with_context(|| format!("cannot listen on {wanted}"))?;
        listener.set_nonblocking(true)?;
        let address = listener.local_addr()?;
        let mut router = router(gallery, front);
        if address.ip().is_loopback() {
            router = router.layer(middleware::from_fn(refuse_other_names));
        }
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        // A connection that cannot take the option fails by itself.
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        std::thread::spawn(move || runtime.block_on(axum::serve(listener, router).into_future()));
        Ok(Self { address })
    }

    pub fn url(&self) -> String {
        match self.address.ip().is_unspecified() {
            true => format!("http://localhost:{}/", self.address.port()),
            false => format!("http://{}/", self.address),
        }
    }
}

/// A web page could otherwise read the logs, by pointing a name of its own at this machine.
async fn refuse_other_names(request: Request, next: Next) -> Response {
    let host =
        request.headers().get(header::HOST).and_then(|it| Authority::try_from(it.as_bytes()).ok());
    let is_address = |name: &str| name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
    if host.is_none_or(|it| it.host() == "localhost" || is_address(it.host())) {
        return next.run(request).await;
    }
    (StatusCode::FORBIDDEN, "open this viewer as localhost or by its address").into_response()
}

fn router(gallery: Gallery, front: Front) -> Router {
    type Shown = State<Gallery>;
    let front = match front {
        Front::FirstMatch => get(async || Redirect::temporary("/matches/1/")),
        Front::Lobby => get(async |State(gallery): Shown| Html(page::lobby(gallery.game))),
    };
    Router::new()
        .route("/", front)
        .route("/lobby", get(async |State(gallery): Shown| json(&gallery.lobby())))
        .route(
            "/matches/{number}/",
            get(async |State(gallery): Shown| Html(page::viewer(gallery.game, html! {}))),
        )
        .route(
            "/matches/{number}/opening",
            get(async |gallery, Path(number)| ask(gallery, number, |film| film.opening()).await),
        )
        .route(
            "/matches/{number}/timeline",
            get(async |gallery, Path(number), Query(known): Query<Known>| {
                ask(gallery, number, move |film| film.timeline(known)).await
            }),
        )
        .route(
            "/matches/{number}/scenes/{chunk}",
            get(async |gallery, Path((number, chunk))| {
                ask(gallery, number, move |film| film.scenes(chunk)).await
            }),
        )
        .route(
            "/matches/{number}/seats/{seat}/{chunk}",
            get(async |gallery, Path((number, seat, chunk))| {
                ask(gallery, number, move |film| film.exchanges(seat, chunk)).await
            }),
        )
        .with_state(gallery)
}

/// The answer is `null` for a match that has not begun, or is no longer kept.
async fn ask(
    State(gallery): State<Gallery>,
    number: u64,
    question: impl FnOnce(&mut dyn Film) -> Value + Send + 'static,
) -> Response {
    let answer = move || {
        json(&gallery.film(number).map_or(Value::Null, |film| question(&mut **lock(&film))))
    };
    let answered = tokio::task::spawn_blocking(answer).await;
    answered.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}

fn json(value: &Value) -> Response {
    (
        [(header::CONTENT_TYPE, "application/json"), (header::CACHE_CONTROL, "no-store")],
        value.to_string(),
    )
        .into_response()
}
