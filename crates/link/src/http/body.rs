//! The body of an HTTP message.

use http_body_util::BodyExt;
use hyper::body::Incoming;

use crate::{MAX_MESSAGE_BYTES, NoReply};

/// The content type of every body.
pub(super) const JSON: &str = "application/json";

/// Reads a whole body, up to the limit for a message.
pub(super) async fn read_body(mut body: Incoming) -> Result<Vec<u8>, NoReply> {
    let mut bytes = Vec::new();
    while let Some(frame) = body.frame().await {
        let Ok(frame) = frame else { return Err(NoReply::ended_after(bytes)) };
        bytes.extend_from_slice(&frame.into_data().unwrap_or_default());
        if bytes.len() > MAX_MESSAGE_BYTES {
            return Err(NoReply::TooLong(bytes));
        }
    }
    Ok(bytes)
}
