//! Reading what is left of a request before it is answered.

use std::sync::{Arc, Mutex};

use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::middleware::Next;
use axum::response::Response;
use botyard_core::lock;
use futures_util::{StreamExt, stream};

use crate::upload;

/// A longer body is far past every limit, and is not waited for.
const MOST_DISCARDED_BYTES: u64 = 2 * upload::MAX_BYTES as u64;

/// Discards what the handler has not read. A browser or a proxy that is answered while it still
/// sends reports a broken connection, and the cause of the refusal is lost.
pub async fn read_to_end(request: Request, next: Next) -> Response {
    let body = request.body();
    if body.is_end_stream() || body.size_hint().lower() > MOST_DISCARDED_BYTES {
        return next.run(request).await;
    }
    let (head, body) = request.into_parts();
    let chunks = Arc::new(Mutex::new(body.into_data_stream().fuse()));
    let reader = || {
        let chunks = chunks.clone();
        stream::poll_fn(move |context| lock(&chunks).poll_next_unpin(context))
    };
    let response = next.run(Request::from_parts(head, Body::from_stream(reader()))).await;

    let mut rest = reader();
    let mut discarded = 0;
    while discarded < MOST_DISCARDED_BYTES
        && let Some(Ok(chunk)) = rest.next().await
    {
        discarded += chunk.len() as u64;
    }
    response
}
