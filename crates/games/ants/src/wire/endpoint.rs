use std::net::SocketAddr;

use botyard_link::{Network, NoReply};
use tokio::io::AsyncWriteExt;

use super::{Dialect, read_message};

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
        let request = self.dialect.request(body);
        let mut stream = (self.network.connect(&[self.address]).await)
            .map_err(|error| NoReply::from_dialling(self.address, error))?;
        // The course's hive needs the request in one piece, and takes a half-close for an error.
        // If the hive has closed already, reading shows that, after whatever it sent first.
        let _ = stream.set_nodelay(true);
        let _ = stream.write_all(&request).await;
        Ok(read_message(&mut stream).await?.body)
    }
}
