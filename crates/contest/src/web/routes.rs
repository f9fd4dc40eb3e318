//! The server's router, its monitoring routes, and what is done for every request.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use itertools::Itertools;
use tower_http::csrf::CsrfLayer;
use tower_http::timeout::{RequestBodyTimeoutLayer, TimeoutLayer};

use super::connections::SILENCE_LIMIT;
use super::error_response::ApiResult;
use super::errors::explain_errors;
use super::viewer::ContestMatches;
use super::{api, pages, request_body};
use crate::api_error::ApiError;
use crate::contest::Contest;

const REQUEST_TIMEOUT: Duration = Duration::from_mins(10);
const SECURITY_HEADERS: [(header::HeaderName, &str); 4] = [
    // What a page holds depends on who is asking.
    (header::CACHE_CONTROL, "no-store"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::X_FRAME_OPTIONS, "DENY"),
    (header::REFERRER_POLICY, "same-origin"),
];

pub fn router(contest: Arc<Contest>) -> Router {
    let matches = ContestMatches::new(contest.clone());
    Router::new()
        .route("/healthz", get(health))
        .route("/metrics", get(metrics))
        .merge(api::router().layer(Extension(matches.clone())))
        .merge(pages::router())
        .with_state(contest.clone())
        .merge(botyard_web::viewer_routes(matches))
        .layer(CsrfLayer::new())
        .layer(middleware::from_fn(request_body::read_to_end))
        .layer(RequestBodyTimeoutLayer::new(SILENCE_LIMIT))
        .layer(TimeoutLayer::with_status_code(StatusCode::REQUEST_TIMEOUT, REQUEST_TIMEOUT))
        .layer(middleware::from_fn_with_state(contest.clone(), explain_errors))
        .layer(middleware::map_response(add_security_headers))
        .layer(middleware::from_fn_with_state(contest, count_and_log))
}

async fn health(State(contest): State<Arc<Contest>>) -> ApiResult<&'static str> {
    contest.store.read(|db| db.contest_id())?;
    let problems = contest.problems();
    if !problems.is_empty() {
        return Err(ApiError::new(StatusCode::SERVICE_UNAVAILABLE, problems.iter().join("; ")));
    }
    Ok("ok\n")
}

async fn metrics(State(contest): State<Arc<Contest>>) -> ApiResult<impl IntoResponse> {
    let content_type = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    let text = contest.store.read(|db| contest.metrics.to_text(db))?;
    Ok(([(header::CONTENT_TYPE, content_type)], text))
}

async fn add_security_headers(mut response: Response) -> Response {
    for (name, value) in SECURITY_HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

async fn count_and_log(
    State(contest): State<Arc<Contest>>,
    request: Request,
    next: Next,
) -> Response {
    let matched_path = request.extensions().get::<MatchedPath>();
    let route = matched_path.map_or("none", MatchedPath::as_str).to_owned();
    let method = request.method().clone();
    let path = request.uri().path().to_owned();
    let began = Instant::now();
    let response = next.run(request).await;
    let seconds = began.elapsed().as_secs_f64();
    let status = response.status().as_u16();
    contest.metrics.count_request(route, status, seconds);
    // Pages that refresh themselves would fill the log, so a successful read is left out.
    if !method.is_safe() || status >= 400 {
        tracing::info!(%method, path, status, seconds, "request");
    }
    response
}
