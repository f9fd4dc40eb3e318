use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use tokio::net::TcpStream;

use crate::sandbox::portal::Portal;

/// Where a bot's addresses lead: this machine's network by default, or one sandbox's loopback.
#[derive(Debug, Clone, Default)]
pub struct Network(pub(crate) Option<Arc<Portal>>);

impl Network {
    /// To the first of the addresses that answers.
    pub async fn connect(&self, addresses: &[SocketAddr]) -> io::Result<TcpStream> {
        let Some(portal) = &self.0 else { return TcpStream::connect(addresses).await };
        let mut outcome = Err(io::ErrorKind::ConnectionRefused.into());
        for &address in addresses {
            outcome = portal.socket(address.is_ipv6()).await?.connect(address).await;
            if outcome.is_ok() {
                break;
            }
        }
        outcome
    }
}
