use std::net::SocketAddr;
use std::time::Duration;

use botyard_core::Symptom;
use botyard_core::text::excerpt;
use botyard_link::{Network, NoReply};
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;

use super::Dialect;
use super::dialect::read_message_into;

/// Where a hive listens, and the dialect that it registered in.
#[derive(Debug, Clone)]
pub struct Endpoint {
    pub network: Network,
    pub address: SocketAddr,
    pub dialect: Dialect,
}

impl Endpoint {
    /// One connection for one request and its reply.
    pub async fn exchange(&self, body: &str) -> Result<Vec<u8>, NoReply> {
        self.exchange_over(&mut Connection::default(), body).await
    }

    /// Like [`Self::exchange`], but `connection` can be examined after a reply that was late.
    pub(crate) async fn exchange_over(
        &self,
        connection: &mut Connection,
        body: &str,
    ) -> Result<Vec<u8>, NoReply> {
        let request = self.dialect.request(body);
        let stream = (self.network.connect(&[self.address]).await)
            .map_err(|error| NoReply::from_dialling(self.address, error))?;
        let stream = connection.stream.insert(stream);
        // The course's hive needs the request in one piece, and takes a half-close for an error.
        // If the hive has closed already, reading shows that, after whatever it sent first.
        let _ = stream.set_nodelay(true);
        let _ = stream.write_all(&request).await;
        Ok(read_message_into(stream, &mut connection.received).await?.body)
    }
}

/// The connection of one exchange, with what has come over it.
#[derive(Default)]
pub(crate) struct Connection {
    stream: Option<TcpStream>,
    received: Vec<u8>,
}

impl Connection {
    /// Finds out why no whole reply has come in time. That takes a moment, so only a check does it.
    pub async fn examine_lateness(mut self) -> Symptom {
        const MOMENT: Duration = Duration::from_millis(250);
        let Some(stream) = &mut self.stream else { return Symptom::Late };
        if !self.received.trim_ascii().is_empty() {
            return Symptom::Unfinished(Some(excerpt(&self.received)));
        }
        // If the hive has gone, reading shows that.
        let _ = stream.shutdown().await;
        match tokio::time::timeout(MOMENT, read_message_into(stream, &mut self.received)).await {
            Ok(Ok(_)) => Symptom::AnsweredOnceClosed,
            _ => Symptom::Late,
        }
    }
}
