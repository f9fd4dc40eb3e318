//! Requests to one server, over a connection that is kept while the server allows it. It follows
//! no redirect and uses no proxy.

use std::net::SocketAddr;
use std::pin::pin;
use std::time::Duration;

use botyard_core::Symptom;
use botyard_core::text::excerpt;
use futures_util::future::LocalBoxFuture;
use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::client::conn::http1;
use hyper::header::{ACCEPT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE, HOST, LOCATION};
use hyper::{Response, StatusCode};
use hyper_util::rt::TokioIo;

use super::body::{JSON, read_body};
use super::socket::Socket;
use super::url::Url;
use crate::{Network, NoReply, PendingReply, Request, Route, Transport};

/// The HTTP transport. A request that is cancelled takes its connection with it, so that a late
/// reply is never taken for the next request's.
pub struct Client {
    url: Url,
    network: Network,
    address: Option<SocketAddr>,
    idle: Option<Connection>,
    reply_began: bool,
    /// Whether the server read the latest request, dropped it, and was then sent it again.
    was_repeated: bool,
}

struct Connection {
    sender: http1::SendRequest<Full<Bytes>>,
    driver: Driver,
}

/// The future that moves a connection's bytes.
type Driver = Box<http1::Connection<TokioIo<Socket>, Full<Bytes>>>;

impl Client {
    pub fn new(url: Url) -> Self {
        Self::within(Network::default(), url)
    }

    /// A client on the given network. In a sandbox it finds the server at any port.
    pub fn within(network: Network, url: Url) -> Self {
        Self { url, network, address: None, idle: None, reply_began: false, was_repeated: false }
    }

    /// Gives the body of a 2xx reply.
    pub async fn send(&mut self, request: &Request) -> Result<Vec<u8>, NoReply> {
        self.reply_began = false;
        self.was_repeated = false;
        let Some(kept) = self.idle.take() else { return self.send_over_new(request).await };
        let (outcome, closed) = self.send_over(kept, request).await;
        if self.reply_began {
            return outcome;
        }
        // The server may have closed the connection while it lay idle, which it is free to do.
        let outcome = self.send_over_new(request).await;
        // By now the reset has come with which its system answers a request that nobody read.
        self.was_repeated = closed.is_some_and(|socket| socket.has_unanswered_request());
        outcome
    }

    async fn send_over_new(&mut self, request: &Request) -> Result<Vec<u8>, NoReply> {
        let socket = TokioIo::new(Socket::open(&self.url, &self.network, &mut self.address).await?);
        // Servers that students write themselves look for `Content-Length` in just this case.
        let handshake = http1::Builder::new().title_case_headers(true).handshake(socket).await;
        let (sender, driver) = handshake.map_err(|_| NoReply::Closed)?;
        let (outcome, _closed) =
            self.send_over(Connection { sender, driver: Box::new(driver) }, request).await;
        outcome
    }

    /// The bytes that [`Self::send`] sends, or that it sent in an earlier version of the framing.
    pub fn on_the_wire(url: &Url, request: &Request, framing_version: u32) -> String {
        let mut headers = format!("Host: {}\r\n", url.authority());
        if framing_version > 0 {
            headers += "Accept-Encoding: identity\r\n";
        }
        let body = &request.body;
        match request.route {
            Route::Get(path) => format!("GET {} HTTP/1.1\r\n{headers}\r\n", url.target(path)),
            Route::Post(path) => format!(
                "POST {} HTTP/1.1\r\n{headers}Content-Type: {JSON}\r\n\
                 Content-Length: {}\r\n\r\n{body}",
                url.target(path),
                body.len()
            ),
        }
    }

    fn to_http(&self, request: &Request) -> hyper::Request<Full<Bytes>> {
        let head = hyper::Request::builder().header(HOST, self.url.authority().as_str());
        // Without this, a server may compress its reply in any way.
        let head = head.header(ACCEPT_ENCODING, "identity");
        let built = match request.route {
            Route::Get(path) => head.uri(self.url.target(path)).body(Full::default()),
            Route::Post(path) => head
                .method(hyper::Method::POST)
                .uri(self.url.target(path))
                .header(CONTENT_TYPE, JSON)
                .header(CONTENT_LENGTH, request.body.len())
                .body(Full::new(Bytes::copy_from_slice(request.body.as_bytes()))),
        };
        built.expect("the parts of a URL fit a request")
    }

    /// Gives the outcome, and the connection's socket unless that is kept for the next request.
    async fn send_over(
        &mut self,
        Connection { mut sender, driver }: Connection,
        request: &Request,
    ) -> (Result<Vec<u8>, NoReply>, Option<Socket>) {
        let request = self.to_http(request);
        let mut driver = Some(driver);
        let mut closed = None;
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
                    closed = driver.take().map(socket_of);
                    exchange.await
                }
            }
        };
        match driver {
            Some(driver) if outcome.is_ok() => self.idle = Some(Connection { sender, driver }),
            Some(driver) => closed = Some(socket_of(driver)),
            None => {}
        }
        (outcome, closed)
    }
}

fn socket_of(driver: Driver) -> Socket {
    driver.into_parts().io.into_inner()
}

impl Transport for Client {
    fn name(&self) -> String {
        self.url.to_string()
    }

    fn address(&self) -> Option<SocketAddr> {
        Some(SocketAddr::new(self.url.ip()?, self.url.port()))
    }

    fn exchange<'a>(&'a mut self, request: &'a Request) -> PendingReply<'a> {
        Box::pin(self.send(request))
    }

    fn has_reply_begun(&self) -> bool {
        self.reply_began
    }

    fn was_request_repeated(&self) -> bool {
        self.was_repeated
    }

    /// Sends the request once more, but only after so long a wait that the bot cannot just be slow.
    fn examine_lateness<'a>(
        &'a mut self,
        request: &'a Request,
        waited: Duration,
    ) -> LocalBoxFuture<'a, Symptom> {
        const LONG_WAIT: Duration = Duration::from_secs(5);
        const MOMENT: Duration = Duration::from_secs(1);
        Box::pin(async move {
            if waited <= LONG_WAIT {
                return Symptom::Late;
            }
            // The connection of the request that was late has been dropped.
            match tokio::time::timeout(MOMENT, self.send(request)).await {
                Ok(Ok(_)) => Symptom::AnsweredOnNewConnection,
                _ => Symptom::Late,
            }
        })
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
    if status.is_redirection()
        && let Some(to) = response.headers().get(LOCATION)
    {
        let to = excerpt(to.as_bytes());
        return Err(NoReply::Http(format!("it redirected to {to}, and no redirect is followed")));
    }
    let body = read_body(response.into_body()).await;
    if status.is_success() {
        return body;
    }
    Err(NoReply::Status { status, body: body.unwrap_or_default() })
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use tokio::net::TcpListener;

    use super::*;
    use crate::FRAMING_VERSION;

    #[tokio::test]
    async fn several_paths_share_one_connection_and_their_bytes_are_known() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url: Url = format!("http://{}/snake", listener.local_addr().unwrap()).parse().unwrap();
        let requests = [Route::Get(""), Route::Post("start"), Route::Post("move")]
            .map(|route| Request { route, ..Request::new("{}".to_owned()) });
        let server = async {
            let (mut stream, _) = listener.accept().await.unwrap();
            let starts = ["GET /snake HTTP", "POST /snake/start HTTP", "POST /snake/move HTTP"];
            for (request, start) in requests.iter().zip(starts) {
                let expected = Client::on_the_wire(&url, request, FRAMING_VERSION);
                let mut received = vec![0; expected.len()];
                stream.read_exact(&mut received).await.unwrap();
                assert_eq!(String::from_utf8_lossy(&received), expected);
                assert!(expected.starts_with(start), "{expected}");
                stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok").await.unwrap();
            }
        };
        let client = async {
            let mut client = Client::new(url.clone());
            for request in &requests {
                assert_eq!(client.exchange(request).await.unwrap(), b"ok");
            }
        };
        tokio::join!(server, client);
    }
}
