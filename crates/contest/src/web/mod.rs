//! The JSON API, the pages and the viewer.

mod api;
mod downloads;
mod pages;
mod visit;
mod watching;

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use tower_http::csrf::CsrfLayer;
use tower_http::timeout::TimeoutLayer;

use crate::Refusal;
use crate::contest::Contest;

type Shared = Arc<Contest>;
type Answer<T> = Result<T, Refusal>;

const HEADERS: [(header::HeaderName, &str); 4] = [
    // What a page holds depends on who is asking.
    (header::CACHE_CONTROL, "no-store"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::X_FRAME_OPTIONS, "DENY"),
    (header::REFERRER_POLICY, "same-origin"),
];

pub fn router(contest: Shared) -> Router {
    Router::new()
        .route("/healthz", get(health))
        .route("/metrics", get(metrics))
        .merge(api::routes())
        .merge(pages::routes(&contest))
        .with_state(contest.clone())
        .merge(botyard_web::screening::routes(watching::Matches::new(contest.clone())))
        .layer(CsrfLayer::new())
        .layer(TimeoutLayer::with_status_code(StatusCode::REQUEST_TIMEOUT, Duration::from_mins(10)))
        .layer(middleware::from_fn_with_state(contest, observe))
}

async fn health(State(contest): State<Shared>) -> Answer<&'static str> {
    contest.store.read(|db| db.contest_id())?;
    if contest.store.has_latest_write_failed() {
        return Err(Refusal::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "the database cannot be written to",
        ));
    }
    Ok("ok\n")
}

async fn metrics(State(contest): State<Shared>) -> Answer<impl IntoResponse> {
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    Ok(([(header::CONTENT_TYPE, kind)], contest.store.read(|db| contest.metrics.to_text(db))?))
}

async fn observe(State(contest): State<Shared>, request: Request, next: Next) -> Response {
    let route =
        request.extensions().get::<MatchedPath>().map_or("none", |it| it.as_str()).to_owned();
    let (method, path, began) =
        (request.method().clone(), request.uri().path().to_owned(), Instant::now());
    let mut response = next.run(request).await;
    let (status, seconds) = (response.status().as_u16(), began.elapsed().as_secs_f64());
    contest
        .metrics
        .requests
        .get_or_create(&[("route", route), ("status", status.to_string())])
        .inc();
    contest.metrics.request_seconds.observe(seconds);
    // Pages that keep themselves fresh would drown out the rest.
    if !method.is_safe() || status >= 400 {
        tracing::info!(%method, path, status, seconds, "request");
    }
    response
        .headers_mut()
        .extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

/// As JSON. The pages make a page of it.
impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let body = axum::Json(api::Problem { error: self.message.clone() });
        (self.status, axum::Extension(self), body).into_response()
    }
}
