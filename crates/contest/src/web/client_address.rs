//! The address that a request comes from, also behind a reverse proxy.

use std::convert::Infallible;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;

use axum::extract::{ConnectInfo, FromRequestParts};
use axum::http::HeaderMap;
use axum::http::request::Parts;
use ipnet::IpNet;

use crate::contest::Contest;

/// The address of the client, as far as the proxies that the organiser trusts can tell.
pub struct ClientAddress(pub IpAddr);

impl FromRequestParts<Arc<Contest>> for ClientAddress {
    type Rejection = Infallible;

    async fn from_request_parts(
        parts: &mut Parts,
        contest: &Arc<Contest>,
    ) -> Result<Self, Infallible> {
        let peer = parts.extensions.get::<ConnectInfo<SocketAddr>>();
        let peer = peer.map_or(Ipv4Addr::UNSPECIFIED.into(), |peer| peer.ip());
        Ok(Self(client_behind(peer, &parts.headers, &contest.config.trusted_proxies)))
    }
}

/// Each proxy appends its peer to `X-Forwarded-For`. What comes before that may be made up.
fn client_behind(peer: IpAddr, headers: &HeaderMap, proxies: &[IpNet]) -> IpAddr {
    let lines = headers.get_all("x-forwarded-for").iter().filter_map(|line| line.to_str().ok());
    let mut hops = lines.flat_map(|line| line.split(','));
    let mut client = peer.to_canonical();
    while proxies.iter().any(|range| range.contains(&client))
        && let Some(Ok(hop)) = hops.next_back().map(|hop| hop.trim().parse::<IpAddr>())
    {
        client = hop.to_canonical();
    }
    client
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_trusted_proxy_is_believed() {
        let proxies = ["127.0.0.0/8".parse().unwrap()];
        let cases = [
            ("127.0.0.1", "192.0.2.1", "192.0.2.1"),
            ("::ffff:127.0.0.1", "192.0.2.9, 192.0.2.1, 127.0.0.2", "192.0.2.1"),
            ("127.0.0.1", "unknown", "127.0.0.1"),
            ("192.0.2.7", "192.0.2.1", "192.0.2.7"),
        ];
        for (peer, forwarded_for, expected) in cases {
            let mut headers = HeaderMap::new();
            headers.insert("x-forwarded-for", forwarded_for.parse().unwrap());
            let client = client_behind(peer.parse().unwrap(), &headers, &proxies);
            assert_eq!(client.to_string(), expected);
        }
    }
}
