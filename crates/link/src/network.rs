use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use ipnet::IpNet;
use tokio::net::TcpStream;

use crate::platform::SocketBroker;

/// Where a bot's addresses lead.
#[derive(Debug, Clone, Default)]
pub enum Network {
    /// Wherever this machine's do.
    #[default]
    Open,
    /// Only into these ranges.
    AllowList(Vec<IpNet>),
    /// To one sandbox's loopback.
    Sandbox(Arc<SocketBroker>),
}

impl Network {
    /// To the first of the addresses that answers.
    pub async fn connect(&self, addresses: &[SocketAddr]) -> io::Result<TcpStream> {
        match self {
            Self::Open => TcpStream::connect(addresses).await,
            Self::AllowList(ranges) => TcpStream::connect(&*within(ranges, addresses)?).await,
            Self::Sandbox(broker) => {
                let mut outcome = Err(io::ErrorKind::ConnectionRefused.into());
                for &address in addresses {
                    outcome = broker.socket(address.is_ipv6()).await?.connect(address).await;
                    if outcome.is_ok() {
                        break;
                    }
                }
                outcome
            }
        }
    }
}

fn within(ranges: &[IpNet], addresses: &[SocketAddr]) -> io::Result<Vec<SocketAddr>> {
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
        let allows = |address: &str| within(&ranges, &[address.parse().unwrap()]).is_ok();
        assert!(allows("10.1.2.3:80") && allows("[::ffff:10.1.2.3]:80"));
        for outside in ["10.2.0.1:80", "[::ffff:127.0.0.1]:80", "0.0.0.0:80", "[::]:80"] {
            assert!(!allows(outside), "{outside}");
        }
    }
}
