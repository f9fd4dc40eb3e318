//! The viewer's server. It has a thread to itself, and ends with the program.

use std::net::{IpAddr, SocketAddr, TcpListener};

use anyhow::Context;
use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;

use crate::Site;

pub struct Server {
    pub address: SocketAddr,
}

impl Server {
    pub fn start(Site(mut router): Site, wanted: SocketAddr) -> anyhow::Result<Self> {
        let listener =
            TcpListener::bind(wanted).with_context(|| format!("cannot listen on {wanted}"))?;
        listener.set_nonblocking(true)?;
        let address = listener.local_addr()?;
        if address.ip().is_loopback() {
            router = router.layer(middleware::from_fn(refuse_other_names));
        }
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        // A connection that cannot take the option fails by itself.
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        std::thread::spawn(move || runtime.block_on(axum::serve(listener, router).into_future()));
        Ok(Self { address })
    }

    pub fn url(&self) -> String {
        match self.address.ip().is_unspecified() {
            true => format!("http://localhost:{}/", self.address.port()),
            false => format!("http://{}/", self.address),
        }
    }
}

/// A web page could otherwise read the logs, by pointing a name of its own at this machine.
async fn refuse_other_names(request: Request, next: Next) -> Response {
    let host =
        request.headers().get(header::HOST).and_then(|it| Authority::try_from(it.as_bytes()).ok());
    let is_address = |name: &str| name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
    if host.is_none_or(|it| it.host() == "localhost" || is_address(it.host())) {
        return next.run(request).await;
    }
    (StatusCode::FORBIDDEN, "open this viewer as localhost or by its address").into_response()
}
