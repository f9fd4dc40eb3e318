//! Speaking HTTP on the connections. That has a thread to itself, and hands each request to the
//! threads of the handlers, so that no busy handler holds up the bytes of an upload.

use std::io;
use std::net::{SocketAddr, TcpStream};
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use axum::extract::{ConnectInfo, Request};
use axum::response::Response;
use botyard_core::lock;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::runtime::Handle;
use tokio::task::JoinError;
use tokio::time::sleep;
use tokio_util::io::{InspectReader, InspectWriter};
use tokio_util::task::{AbortOnDropHandle, TaskTracker};
use tower::ServiceExt;

use super::activity::{Connection, SILENCE_LIMIT};
use crate::contest::Contest;
use crate::deadline::Arrival;

/// How long a client may be silent between requests. It is longer than proxies keep a connection,
/// as a request is lost if a proxy sends it while this server closes.
const IDLE_LIMIT: Duration = Duration::from_secs(150);
const BUFFER_BYTES: usize = 128 << 10;

/// What all connections share.
pub struct HttpServer {
    pub contest: Arc<Contest>,
    pub router: Router,
    pub connection_thread: Handle,
    pub handler_threads: Handle,
    /// The connections and the requests that are under way.
    pub tasks: TaskTracker,
}

impl HttpServer {
    /// Serves a connection whose first request has begun to arrive.
    pub fn serve(
        self: Arc<Self>,
        stream: TcpStream,
        peer: SocketAddr,
        connection: Arc<Connection>,
        first_arrival: Arrival,
    ) {
        let serving = self.clone().speak_http(stream, peer, connection, first_arrival);
        self.tasks.spawn_on(serving, &self.connection_thread);
    }

    /// An error only closes the connection.
    async fn speak_http(
        self: Arc<Self>,
        stream: TcpStream,
        peer: SocketAddr,
        connection: Arc<Connection>,
        first_arrival: Arrival,
    ) -> io::Result<()> {
        let stream = tokio::net::TcpStream::from_std(stream)?;
        let note_traffic = |_: &[u8]| connection.note_traffic();
        let stream = InspectWriter::new(InspectReader::new(stream, note_traffic), note_traffic);
        let first_arrival = Mutex::new(Some(first_arrival));
        let service = service_fn(|request| {
            let arrival = lock(&first_arrival).take();
            let arrival = arrival.unwrap_or_else(|| self.contest.deadline.arrival());
            self.answer(request, peer, &connection, arrival)
        });
        let mut http = pin!(
            http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(IDLE_LIMIT)
                .max_buf_size(BUFFER_BYTES)
                .serve_connection(TokioIo::new(stream), service)
        );
        tokio::select! {
            outcome = &mut http => outcome.map_err(io::Error::other),
            () = connection.eviction.cancelled() => Ok(()),
            () = has_fallen_silent(&connection) => Ok(()),
            () = self.contest.stop.cancelled() => {
                http.as_mut().graceful_shutdown();
                http.await.map_err(io::Error::other)
            }
        }
    }

    async fn answer(
        &self,
        mut request: Request<Incoming>,
        peer: SocketAddr,
        connection: &Connection,
        arrival: Arrival,
    ) -> Result<Response, JoinError> {
        connection.set_being_answered(true);
        let is_change = !request.method().is_safe();
        request.extensions_mut().insert(ConnectInfo(peer));
        if is_change {
            request.extensions_mut().insert(arrival);
        } else {
            // The final does not wait for spectators.
            drop(arrival);
        }
        let handling = self.router.clone().oneshot(request);
        let task = self.tasks.spawn_on(handling, &self.handler_threads);
        // A change is carried out even if its client does not wait for the answer.
        let Ok(response) =
            if is_change { task.await? } else { AbortOnDropHandle::new(task).await? };
        connection.set_being_answered(false);
        Ok(response)
    }
}

/// Returns once a client has neither sent nor taken a byte for too long.
async fn has_fallen_silent(connection: &Connection) {
    loop {
        // The first look is when the head of the first request is due.
        sleep(SILENCE_LIMIT).await;
        let activity = connection.activity();
        let is_idle = !activity.is_being_answered && activity.latest.elapsed() >= IDLE_LIMIT;
        if is_idle || !activity.has_had_request {
            return;
        }
    }
}
