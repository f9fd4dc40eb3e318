//! The transport to a hive: one TCP connection for each request and its reply.

use std::net::SocketAddr;
use std::time::Duration;

use botyard_core::Symptom;
use botyard_core::text::excerpt;
use botyard_link::{Network, NoReply, PendingReply, Request, Transport};
use futures_util::future::LocalBoxFuture;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;

use super::dialect::{Dialect, read_message_into};

/// Where a hive listens, and the dialect that it registered in.
pub struct HiveEndpoint {
    network: Network,
    address: SocketAddr,
    dialect: Dialect,
    /// The connection of an exchange that has not ended, which a check may examine.
    unfinished: Option<OpenExchange>,
}

/// The connection of one exchange, with what has come over it.
struct OpenExchange {
    stream: TcpStream,
    received: Vec<u8>,
}

impl HiveEndpoint {
    pub fn new(network: Network, address: SocketAddr, dialect: Dialect) -> Self {
        Self { network, address, dialect, unfinished: None }
    }

    async fn send(&mut self, body: &str) -> Result<Vec<u8>, NoReply> {
        self.unfinished = None;
        let request = self.dialect.request(body);
        let connected = self.network.connect(&[self.address]).await;
        let stream = connected.map_err(|error| NoReply::from_dialling(self.address, error))?;
        let OpenExchange { stream, received } =
            self.unfinished.insert(OpenExchange { stream, received: Vec::new() });
        // The course's hive needs the request in one piece, and takes a half-close for an error.
        // If the hive has closed already, reading shows that, after whatever it sent first.
        let _ = stream.set_nodelay(true);
        let _ = stream.write_all(&request).await;
        let reply = read_message_into(stream, received).await;
        self.unfinished = None;
        Ok(reply?.body)
    }
}

impl Transport for HiveEndpoint {
    fn name(&self) -> String {
        self.dialect.name().to_owned()
    }

    fn address(&self) -> Option<SocketAddr> {
        Some(self.address)
    }

    fn exchange<'a>(&'a mut self, request: &'a Request) -> PendingReply<'a> {
        Box::pin(self.send(&request.body))
    }

    /// Looks at what has come, and then whether the hive answers once the request's end is closed.
    fn examine_lateness<'a>(
        &'a mut self,
        _: &'a Request,
        _: Duration,
    ) -> LocalBoxFuture<'a, Symptom> {
        const MOMENT: Duration = Duration::from_millis(250);
        Box::pin(async {
            let Some(OpenExchange { mut stream, mut received }) = self.unfinished.take() else {
                return Symptom::Late;
            };
            if !received.trim_ascii().is_empty() {
                return Symptom::Unfinished(Some(excerpt(&received)));
            }
            // If the hive has gone, reading shows that.
            let _ = stream.shutdown().await;
            match tokio::time::timeout(MOMENT, read_message_into(&mut stream, &mut received)).await
            {
                Ok(Ok(_)) => Symptom::AnsweredOnceClosed,
                _ => Symptom::Late,
            }
        })
    }
}
