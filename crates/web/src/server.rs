//! The viewer's HTTP server.

use std::net::{IpAddr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;
use std::{io, thread};

use axum::Router;
use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use botyard_referee::PassedConnection;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::sync::{Semaphore, mpsc};

use crate::Site;

/// Why the viewer's server could not start.
#[derive(Debug, thiserror::Error)]
pub enum ViewerServerError {
    #[error("cannot listen on {wanted}")]
    Listen { wanted: SocketAddr, source: io::Error },
    /// This machine could not set up the socket or the server's runtime.
    #[error(transparent)]
    Machine(#[from] io::Error),
}

/// A server of one [`Site`]. It has a thread to itself, and runs until the program ends.
pub struct ViewerServer {
    /// The address at which it listens.
    pub address: SocketAddr,
}

impl ViewerServer {
    /// Starts serving. If the port of `wanted` is 0, any free port is used.
    pub fn start(site: Site, wanted: SocketAddr) -> Result<Self, ViewerServerError> {
        let listener = TcpListener::bind(wanted)
            .map_err(|source| ViewerServerError::Listen { wanted, source })?;
        listener.set_nonblocking(true)?;
        let address = listener.local_addr()?;
        let mut router = site.router;
        if address.ip().is_loopback() {
            router = router.layer(middleware::from_fn(refuse_other_host_names));
        }
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        let listener = listener.tap_io(|stream| {
            // A connection that cannot take the option fails by itself.
            let _ = stream.set_nodelay(true);
        });
        thread::spawn(move || runtime.block_on(axum::serve(listener, router).into_future()));
        Ok(Self { address })
    }

    /// The URL at which a browser on this machine finds the site.
    pub fn url(&self) -> String {
        if self.address.ip().is_unspecified() {
            format!("http://localhost:{}/", self.address.port())
        } else {
            format!("http://{}/", self.address)
        }
    }
}

/// Where a request on a passed connection has come from.
#[derive(Clone, Copy)]
pub(crate) struct Connection {
    pub machine: IpAddr,
    pub is_from_this_machine: bool,
}

/// Serves a site to the connections that are sent to it, on a thread of its own. Their number and
/// their time are limited, as the matches of the same process need file descriptors too.
pub fn serve_passed_connections(site: Site) -> io::Result<mpsc::Sender<PassedConnection>> {
    const MAX_OPEN: usize = 256;
    const MAX_TIME: Duration = Duration::from_secs(60);
    let (sender, mut connections) = mpsc::channel(MAX_OPEN);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let serve_all = async move {
        let room = Arc::new(Semaphore::new(MAX_OPEN));
        while let Ok(permit) = room.clone().acquire_owned().await
            && let Some(connection) = connections.recv().await
        {
            let serving = serve_one_request(site.router.clone(), connection);
            tokio::spawn(async move {
                // A browser that has gone or is too slow needs nothing more.
                let _ = tokio::time::timeout(MAX_TIME, serving).await;
                drop(permit);
            });
        }
    };
    thread::spawn(move || runtime.block_on(serve_all));
    Ok(sender)
}

async fn serve_one_request(router: Router, (stream, peer): PassedConnection) -> io::Result<()> {
    let machine = peer.ip().to_canonical();
    let own_ip = stream.local_addr()?.ip().to_canonical();
    let is_localhost = machine == IpAddr::from([127, 0, 0, 1]);
    let connection =
        Connection { machine, is_from_this_machine: is_localhost || machine == own_ip };
    let routes = TowerToHyperService::new(router);
    let service = service_fn(move |mut request| {
        request.extensions_mut().insert(connection);
        routes.call(request)
    });
    stream.set_nodelay(true)?;
    let stream = TokioIo::new(tokio::net::TcpStream::from_std(stream)?);
    let serving = http1::Builder::new().keep_alive(false).serve_connection(stream, service);
    serving.await.map_err(io::Error::other)
}

/// A web page could otherwise read the logs, by pointing a name of its own at this machine.
async fn refuse_other_host_names(request: Request, next: Next) -> Response {
    if names_no_other_host(request.headers()) {
        return next.run(request).await;
    }
    (StatusCode::FORBIDDEN, "open this viewer as localhost or by its address").into_response()
}

/// Whether a request calls this server `localhost`, or by an address, or nothing.
pub(crate) fn names_no_other_host(headers: &HeaderMap) -> bool {
    let host_header = headers.get(header::HOST);
    let authority = host_header.and_then(|value| Authority::try_from(value.as_bytes()).ok());
    authority.is_none_or(|authority| is_localhost_or_address(authority.host()))
}

fn is_localhost_or_address(host: &str) -> bool {
    host == "localhost" || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
}
