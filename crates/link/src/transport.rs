//! What carries a request to a bot, and its reply back. A transport knows bytes, and no game.

use std::net::SocketAddr;
use std::time::Duration;

use botyard_core::Symptom;
use futures_util::future::LocalBoxFuture;

use crate::NoReply;

/// The version of the bytes that transports put around a body. A replay stores it, so that its
/// transcript shows what was really sent. In version 0, HTTP had no `Accept-Encoding`.
pub const FRAMING_VERSION: u32 = 1;

/// One request to a bot.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Request {
    /// On stdio it may be a block of several lines.
    pub body: String,
    /// Where the request goes, if the bot is an HTTP server.
    pub route: Route,
    /// How many lines make up the reply, if the bot is on stdio.
    pub reply_lines: usize,
}

impl Request {
    /// A request that is posted to the bot's own URL, or is answered by one line.
    pub fn new(body: String) -> Self {
        Self { body, route: Route::ROOT, reply_lines: 1 }
    }
}

/// An HTTP method, and a path below the bot's URL, such as `move`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Route {
    Get(&'static str),
    Post(&'static str),
}

impl Route {
    /// A POST to the bot's URL itself.
    pub const ROOT: Self = Self::Post("");
}

/// The bytes of a whole reply, or why none came.
pub type PendingReply<'a> = LocalBoxFuture<'a, Result<Vec<u8>, NoReply>>;

/// A way to reach one bot. An exchange may be cancelled at any point, and a late reply is never
/// taken for that of the next request.
pub trait Transport: Send {
    /// What a replay calls this transport, from which a transcript rebuilds the exact bytes.
    fn name(&self) -> String;

    /// The bot's address, if it is on a network and that is known.
    fn address(&self) -> Option<SocketAddr>;

    /// Sends a request, and waits for its reply.
    fn exchange<'a>(&'a mut self, request: &'a Request) -> PendingReply<'a>;

    /// Whether the head of the latest reply came, although its end may not have.
    fn has_reply_begun(&self) -> bool {
        false
    }

    /// Whether the bot read the latest request, dropped it, and was then sent it once more.
    fn was_request_repeated(&self) -> bool {
        false
    }

    /// Finds out why no reply came in the time `waited`. It takes a moment, so only a check asks.
    fn examine_lateness<'a>(
        &'a mut self,
        _request: &'a Request,
        _waited: Duration,
    ) -> LocalBoxFuture<'a, Symptom> {
        Box::pin(async { Symptom::Late })
    }
}
