//! Accepting connections and speaking HTTP on them. This has a thread to itself, and hands each
//! request to the runtime of the handlers, so a busy server still notes when an upload began.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{ConnectInfo, Request};
use axum::response::Response;
use axum::serve::Listener;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use socket2::SockRef;
use tokio::net::TcpStream;
use tokio::runtime::Handle;
use tokio::task::{JoinError, yield_now};
use tokio::time::{sleep, timeout};
use tokio_util::io::{InspectReader, InspectWriter};
use tokio_util::task::{AbortOnDropHandle, TaskTracker};
use tower::ServiceExt;

use super::activity::{Connection, OpenConnections};
use crate::contest::Contest;

/// How long a client may be silent before its first request, or within a request's body.
pub const SILENCE_LIMIT: Duration = Duration::from_secs(30);
/// The same between requests. It is longer than proxies keep a connection, as a request is lost if
/// a proxy sends it while this server closes.
const IDLE_LIMIT: Duration = Duration::from_secs(150);
const MOST_CONNECTIONS: u64 = 4096;
/// A connection may take a file for its upload too, and the matches need the rest.
const OPEN_FILES_PER_CONNECTION: u64 = 3;
const BUFFER_BYTES: usize = 128 << 10;

/// Opens the server's port.
pub fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let listener = TcpListener::bind(address)?;
    // With the usual 128, a rush at the deadline would have some clients try again a second later.
    SockRef::from(&listener).listen(MOST_CONNECTIONS as i32)?;
    listener.set_nonblocking(true)?;
    Ok(listener)
}

/// Serves until the contest stops, and then lets the requests go on for up to `grace_period`.
pub async fn serve(
    listener: TcpListener,
    contest: Arc<Contest>,
    router: Router,
    handlers: Handle,
    grace_period: Duration,
) -> io::Result<()> {
    let mut listener = tokio::net::TcpListener::from_std(listener)?;
    let most = MOST_CONNECTIONS.min(botyard_link::open_file_limit() / OPEN_FILES_PER_CONNECTION);
    let mut open = OpenConnections::new(most as usize);
    let server = Arc::new(Server { contest, router, handlers, tasks: TaskTracker::new() });
    let stop = &server.contest.stop;
    while let Some((stream, peer)) = stop.run_until_cancelled(Listener::accept(&mut listener)).await
    {
        server.tasks.spawn(server.clone().serve_connection(stream, peer, open.add()));
        // An evicted connection must close before the next one takes a file.
        yield_now().await;
    }
    drop(listener);
    server.tasks.close();
    // What is not done by then was never acknowledged.
    let _ = timeout(grace_period, server.tasks.wait()).await;
    Ok(())
}

/// What all connections share.
struct Server {
    contest: Arc<Contest>,
    router: Router,
    handlers: Handle,
    tasks: TaskTracker,
}

impl Server {
    async fn serve_connection(
        self: Arc<Self>,
        stream: TcpStream,
        peer: SocketAddr,
        connection: Arc<Connection>,
    ) {
        // A connection that cannot take the option fails by itself.
        let _ = stream.set_nodelay(true);
        let note_traffic = |_: &[u8]| connection.note_traffic();
        let stream = InspectWriter::new(InspectReader::new(stream, note_traffic), note_traffic);
        let service = service_fn(|request| self.answer(request, peer, &connection));
        let mut http = pin!(
            http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(IDLE_LIMIT)
                .max_buf_size(BUFFER_BYTES)
                .serve_connection(TokioIo::new(stream), service)
        );
        tokio::select! {
            _ = &mut http => {}
            () = connection.eviction.cancelled() => {}
            () = has_fallen_silent(&connection) => {}
            () = self.contest.stop.cancelled() => {
                http.as_mut().graceful_shutdown();
                // A broken connection is its client's business.
                let _ = http.await;
            }
        }
    }

    async fn answer(
        &self,
        mut request: Request<Incoming>,
        peer: SocketAddr,
        connection: &Connection,
    ) -> Result<Response, JoinError> {
        connection.set_being_answered(true);
        request.extensions_mut().insert(ConnectInfo(peer));
        let is_change = !request.method().is_safe();
        if is_change {
            request.extensions_mut().insert(self.contest.deadline.arrival());
        }
        let task = self.tasks.spawn_on(self.router.clone().oneshot(request), &self.handlers);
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
        sleep(SILENCE_LIMIT).await;
        let activity = connection.activity();
        let is_idle = !activity.is_being_answered && activity.latest.elapsed() >= IDLE_LIMIT;
        if is_idle || !activity.has_had_request {
            return;
        }
    }
}
