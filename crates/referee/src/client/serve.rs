//! Answering requests on stdio or over HTTP, and joining a host match after match.

use std::cell::{Cell, RefCell};
use std::convert::Infallible;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::time::Duration;

use botyard_link::http::{HttpCall, HttpReply, serve_connection};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;

use super::{ClientBot, ClientCodec, ClientError, Response};
use crate::accept_each;

/// How long a bot waits for a host to connect or to answer.
pub const PATIENCE: Duration = Duration::from_secs(10);

/// Answers each line of stdin on stdout, until the match is over.
pub fn serve_stdio(mut bot: ClientBot<impl ClientCodec>) -> Result<(), ClientError> {
    for line in io::stdin().lines() {
        match bot.respond(line?.as_bytes())? {
            Response::Reply(reply) => writeln!(io::stdout(), "{reply}")?,
            Response::MatchOver(_) => break,
        }
    }
    Ok(())
}

/// Answers HTTP requests for as long as it is polled, and notifies `match_over` after each match.
pub async fn serve_http(
    listener: &TcpListener,
    bot: ClientBot<impl ClientCodec>,
    match_over: &Notify,
) -> Infallible {
    let bot = RefCell::new(bot);
    accept_each(listener, async |stream, _| {
        let is_over = Cell::new(false);
        serve_connection(stream, |call| {
            let reply = answer_call(&mut bot.borrow_mut(), call);
            is_over.set(reply.then_close);
            reply
        })
        .await;
        if is_over.get() {
            match_over.notify_one();
        }
    })
    .await
}

fn answer_call(bot: &mut ClientBot<impl ClientCodec>, call: Result<HttpCall, String>) -> HttpReply {
    let response = call.and_then(|call| bot.respond(&call.body).map_err(|error| error.to_string()));
    match response {
        Ok(Response::Reply(json)) => HttpReply { body: Ok(json), then_close: false },
        Ok(Response::MatchOver(_)) => HttpReply { body: Ok("{}".to_owned()), then_close: true },
        Err(reason) => {
            tracing::warn!("{reason}");
            HttpReply { body: Err(reason), then_close: false }
        }
    }
}

/// Joins a host and plays one match or, with `rejoin`, match after match until the host is gone.
/// `host` is what to call it then: `the discovery service`.
pub async fn play_matches(
    host: &str,
    rejoin: bool,
    mut join: impl AsyncFnMut() -> Result<(), ClientError>,
    mut play: impl AsyncFnMut() -> Result<(), ClientError>,
) -> Result<(), ClientError> {
    join().await?;
    play().await?;
    if !rejoin {
        return Ok(());
    }
    loop {
        match join().await {
            Err(error) if error.shows_host_gone() => break,
            joined => joined?,
        }
        play().await?;
    }
    tracing::info!("{host} has closed");
    Ok(())
}

/// Listens, and says where.
pub async fn listen(address: SocketAddr) -> Result<TcpListener, ClientError> {
    let bound = TcpListener::bind(address).await;
    let listener = bound.map_err(|error| ClientError::Listen { address, error })?;
    tracing::info!("listening on {}", listener.local_addr()?);
    Ok(listener)
}

/// Connects to a host. `host` says what is expected at the address: `a discovery service`.
pub async fn dial(host: &'static str, address: &str) -> Result<TcpStream, ClientError> {
    let attempt = tokio::time::timeout(PATIENCE, TcpStream::connect(address)).await;
    let connected = attempt.unwrap_or_else(|late| Err(late.into()));
    connected.map_err(|error| ClientError::Dial { host, address: address.to_owned(), error })
}
