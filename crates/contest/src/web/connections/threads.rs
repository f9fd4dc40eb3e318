//! Starting and stopping the threads that serve HTTP.

use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use tokio::runtime::Builder;
use tokio::time::timeout;
use tokio_util::task::TaskTracker;

use super::accepting::accept_until_stopped;
use super::serving::HttpServer;
use crate::contest::Contest;

/// This bounds the requests that use the database at once, each with a connection of its own.
const MOST_BLOCKING_THREADS: usize = 16;

/// Serves until the contest stops, and then lets the requests go on for up to `grace_period`.
pub fn serve(
    listener: TcpListener,
    contest: Arc<Contest>,
    router: Router,
    grace_period: Duration,
) -> io::Result<()> {
    let connections = Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let handlers = Builder::new_multi_thread()
        .max_blocking_threads(MOST_BLOCKING_THREADS)
        .enable_all()
        .build()?;
    let server = Arc::new(HttpServer {
        contest,
        router,
        connection_thread: connections.handle().clone(),
        handler_threads: handlers.handle().clone(),
        tasks: TaskTracker::new(),
    });
    botyard_link::block_on(accept_until_stopped(listener, server.clone()))??;
    server.tasks.close();
    // What is not done by then was never acknowledged.
    let _ = connections.block_on(async { timeout(grace_period, server.tasks.wait()).await });
    handlers.shutdown_background();
    Ok(())
}
