//! Answering POSTs on this thread, for a built-in bot or a lobby.

use std::convert::Infallible;
use std::time::Duration;

use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{CONTENT_TYPE, ORIGIN};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpStream;

use super::body::{JSON, read_body};

/// The time for a request's head, counted from the reply before it, and again for its body.
const PATIENCE: Duration = Duration::from_secs(10);

/// A POST that has come in.
pub struct HttpCall {
    pub path: String,
    pub body: Vec<u8>,
}

/// The answer to a POST.
pub struct HttpReply {
    /// JSON, or why the call is refused.
    pub body: Result<String, String>,
    pub then_close: bool,
}

/// Shows `answer` each call, or what is wrong with it, until the connection ends.
pub async fn serve_connection(
    stream: TcpStream,
    answer: impl Fn(Result<HttpCall, String>) -> HttpReply,
) {
    let service = service_fn(async |request| {
        let HttpReply { body, then_close } = answer(read_call(request).await);
        let (status, body) = match body {
            Ok(json) => (StatusCode::OK, json),
            Err(why) => (StatusCode::BAD_REQUEST, serde_json::json!({"error": why}).to_string()),
        };
        let mut response = Response::builder().status(status).header(CONTENT_TYPE, JSON);
        if then_close {
            response = response.header(hyper::header::CONNECTION, "close");
        }
        Ok::<_, Infallible>(response.body(Full::<Bytes>::from(body)).expect("the head is fixed"))
    });
    // A connection that fails concerns only its caller, who sees that for itself.
    let _ = stream.set_nodelay(true);
    let _ = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(PATIENCE)
        .title_case_headers(true)
        .half_close(true)
        .serve_connection(TokioIo::new(stream), service)
        .await;
}

async fn read_call(request: Request<Incoming>) -> Result<HttpCall, String> {
    if request.method() != Method::POST {
        return Err("expected a POST with a JSON body".to_owned());
    }
    // Any page that the user has open could send one.
    if request.headers().contains_key(ORIGIN) {
        return Err("a request from a web page is not taken".to_owned());
    }
    let path = request.uri().path().to_owned();
    let body = tokio::time::timeout(PATIENCE, read_body(request.into_body()))
        .await
        .map_err(|_| format!("no whole body came within {}s", PATIENCE.as_secs()))?;
    Ok(HttpCall { path, body: body.map_err(|broken| broken.to_string())? })
}
