//! The viewer's HTTP server.

use std::net::{IpAddr, SocketAddr, TcpListener};
use std::{io, thread};

use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;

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

/// A web page could otherwise read the logs, by pointing a name of its own at this machine.
async fn refuse_other_host_names(request: Request, next: Next) -> Response {
    let host_header = request.headers().get(header::HOST);
    let authority = host_header.and_then(|value| Authority::try_from(value.as_bytes()).ok());
    if authority.is_none_or(|authority| is_localhost_or_address(authority.host())) {
        return next.run(request).await;
    }
    (StatusCode::FORBIDDEN, "open this viewer as localhost or by its address").into_response()
}

fn is_localhost_or_address(host: &str) -> bool {
    host == "localhost" || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
}
