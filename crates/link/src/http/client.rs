//! POSTs to one URL, over a connection that is kept while the server allows it. It follows no
//! redirect and uses no proxy.

use std::net::SocketAddr;
use std::pin::pin;

use botyard_core::text::excerpt;
use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::client::conn::http1;
use hyper::header::{CONTENT_LENGTH, CONTENT_TYPE, HOST, LOCATION};
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::TokioIo;

use super::socket::Socket;
use super::{JSON, Url};
use crate::{MAX_MESSAGE_BYTES, Network, NoReply};

/// A request may be cancelled at any point. Its connection goes with it, so that a late reply is
/// never taken for the next request's.
pub struct Client {
    url: Url,
    network: Network,
    address: Option<SocketAddr>,
    idle: Option<Connection>,
    reply_began: bool,
}

struct Connection {
    sender: http1::SendRequest<Full<Bytes>>,
    driver: Box<http1::Connection<TokioIo<Socket>, Full<Bytes>>>,
}

impl Client {
    pub fn new(url: Url) -> Self {
        Self::within(Network::default(), url)
    }

    /// In a sandbox it finds the server, whichever port that listens on.
    pub fn within(network: Network, url: Url) -> Self {
        Self { url, network, address: None, idle: None, reply_began: false }
    }

    pub fn url(&self) -> &Url {
        &self.url
    }

    /// Whether the latest request got at least a status and headers.
    pub fn reply_began(&self) -> bool {
        self.reply_began
    }

    /// The body of a 2xx reply.
    pub async fn post(&mut self, body: &str) -> Result<Vec<u8>, NoReply> {
        let body = Bytes::copy_from_slice(body.as_bytes());
        self.reply_began = false;
        if let Some(kept) = self.idle.take() {
            let outcome = self.post_over(kept, body.clone()).await;
            // Otherwise the server closed the connection while it lay idle.
            if self.reply_began {
                return outcome;
            }
        }
        let socket = TokioIo::new(Socket::open(&self.url, &self.network, &mut self.address).await?);
        // Servers that students write themselves look for `Content-Length` in just this case.
        let handshake = http1::Builder::new().title_case_headers(true).handshake(socket).await;
        let (sender, driver) = handshake.map_err(|_| NoReply::Closed)?;
        self.post_over(Connection { sender, driver: Box::new(driver) }, body).await
    }

    /// The bytes that [`Self::post`] sends.
    pub fn on_the_wire(url: &Url, body: &str) -> String {
        let (target, host, length) = (url.target(), url.authority(), body.len());
        format!(
            "POST {target} HTTP/1.1\r\nHost: {host}\r\nContent-Type: {JSON}\r\n\
             Content-Length: {length}\r\n\r\n{body}"
        )
    }

    async fn post_over(
        &mut self,
        Connection { mut sender, driver }: Connection,
        body: Bytes,
    ) -> Result<Vec<u8>, NoReply> {
        let request = Request::post(self.url.target())
            .header(HOST, self.url.authority().as_str())
            .header(CONTENT_TYPE, JSON)
            .header(CONTENT_LENGTH, body.len())
            .body(Full::new(body))
            .expect("the parts of a URL fit a request");
        let mut driver = Some(driver);
        let outcome = {
            let mut exchange = pin!(async {
                sender.ready().await.map_err(no_head)?;
                let response = sender.send_request(request).await.map_err(no_head)?;
                // Some servers send 408 as they close an idle connection.
                self.reply_began = response.status() != StatusCode::REQUEST_TIMEOUT;
                read_reply(response).await
            });
            tokio::select! {
                biased;
                outcome = &mut exchange => outcome,
                // Its error, if any, reaches the exchange too.
                _ = driver.as_mut().expect("it was just set") => {
                    driver = None;
                    exchange.await
                }
            }
        };
        self.idle = driver.filter(|_| outcome.is_ok()).map(|driver| Connection { sender, driver });
        outcome
    }
}

fn no_head(error: hyper::Error) -> NoReply {
    if error.is_parse() {
        NoReply::Http(format!("its reply is not HTTP: {error}"))
    } else {
        NoReply::Closed
    }
}

async fn read_reply(response: Response<Incoming>) -> Result<Vec<u8>, NoReply> {
    let status = response.status();
    if let Some(to) = response.headers().get(LOCATION).filter(|_| status.is_redirection()) {
        let to = excerpt(to.as_bytes());
        return Err(NoReply::Http(format!("it redirected to {to}, and no redirect is followed")));
    }
    let body = read_body(response.into_body()).await;
    if status.is_success() {
        return body;
    }
    Err(NoReply::Status { status, body: body.unwrap_or_default() })
}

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
