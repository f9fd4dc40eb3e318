//! The addresses at which others reach a host.

use std::net::{IpAddr, SocketAddr};

/// The addresses that others have to type. For `0.0.0.0` those are this machine's own, or else its
/// loopback address if it is on no network.
pub fn reachable_addresses(listening: SocketAddr) -> Vec<SocketAddr> {
    if !listening.ip().is_unspecified() {
        return vec![listening];
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let all = interfaces.iter().map(if_addrs::Interface::ip).filter(IpAddr::is_ipv4);
    let mut ips = Vec::from_iter(all.filter(|ip| !ip.is_loopback()));
    if ips.is_empty() {
        ips.push(IpAddr::from([127, 0, 0, 1]));
    }
    ips.into_iter().map(|ip| SocketAddr::new(ip, listening.port())).collect()
}
