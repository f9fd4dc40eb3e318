//! Connecting to a bot: anywhere, only within allowed ranges, or inside its sandbox.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use ipnet::IpNet;
use tokio::net::TcpStream;

use crate::EarlyConnections;
use crate::platform::{self, SocketBroker};

/// The network in which Botyard connects to a bot.
#[derive(Debug, Clone, Default)]
pub enum Network {
    /// Everything that this machine can reach.
    #[default]
    Open,
    /// The same, but a connection that was opened in advance is used first.
    DialledEarly(Arc<EarlyConnections>),
    /// Only the addresses in these ranges.
    AllowList(Vec<IpNet>),
    /// The loopback of one sandbox.
    Sandbox(Arc<SocketBroker>),
}

impl Network {
    /// Does ahead of time what the next connection would have to wait for.
    pub async fn prepare(&self) {
        if let Self::Sandbox(broker) = self {
            // An error shows again when the connection is made.
            let _ = broker.stock_up().await;
        }
    }

    /// Connects to the first of the addresses that answers.
    pub async fn connect(&self, addresses: &[SocketAddr]) -> io::Result<TcpStream> {
        match self {
            Self::Open => platform::connect(addresses).await,
            Self::DialledEarly(connections) => connections.connect(addresses).await,
            Self::AllowList(ranges) => {
                let allowed = allowed_addresses(ranges, addresses)?;
                platform::connect(&allowed).await
            }
            Self::Sandbox(broker) => connect_in_sandbox(broker, addresses).await,
        }
    }
}

async fn connect_in_sandbox(
    broker: &SocketBroker,
    addresses: &[SocketAddr],
) -> io::Result<TcpStream> {
    let mut last_error = io::ErrorKind::ConnectionRefused.into();
    for &address in addresses {
        let socket = broker.socket(address.is_ipv6()).await?;
        match socket.connect(address).await {
            Ok(stream) => return Ok(stream),
            Err(error) => last_error = error,
        }
    }
    Err(last_error)
}

/// Keeps the addresses that lie in the ranges. It is an error if none does.
fn allowed_addresses(ranges: &[IpNet], addresses: &[SocketAddr]) -> io::Result<Vec<SocketAddr>> {
    let is_allowed = |address: &SocketAddr| {
        // An IPv4 address can be spelt as IPv6, and 0.0.0.0 leads to this machine.
        let ip = address.ip().to_canonical();
        !ip.is_unspecified() && ranges.iter().any(|range| range.contains(&ip))
    };
    let allowed = Vec::from_iter(addresses.iter().copied().filter(is_allowed));
    if allowed.is_empty() {
        let cause = "its address is outside the allowed ranges";
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, cause));
    }
    Ok(allowed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_spelling_leads_outside_the_ranges() {
        let ranges = ["10.1.0.0/16", "0.0.0.0/8", "::/0"].map(|range| range.parse().unwrap());
        let allows =
            |address: &str| allowed_addresses(&ranges, &[address.parse().unwrap()]).is_ok();
        assert!(allows("10.1.2.3:80"));
        assert!(allows("[::ffff:10.1.2.3]:80"));
        for outside in ["10.2.0.1:80", "[::ffff:127.0.0.1]:80", "0.0.0.0:80", "[::]:80"] {
            assert!(!allows(outside), "{outside}");
        }
    }
}
