//! The address that a server is told to listen on.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};

use botyard_core::InputError;

/// Reads `--listen`: HOST:PORT, or one of the two.
pub fn listen_address(given: Option<&str>, usual_port: u16) -> Result<SocketAddr, InputError> {
    let loopback = IpAddr::from(Ipv4Addr::LOCALHOST);
    let Some(text) = given else { return Ok((loopback, usual_port).into()) };
    let port_alone = text.parse().ok().map(|port| (loopback, port).into());
    let ip_alone = text.parse().ok().map(|ip: IpAddr| (ip, usual_port).into());
    // Bots that are told `localhost` mostly dial its IPv4 address.
    let resolved = || text.to_socket_addrs().ok()?.min_by_key(SocketAddr::is_ipv6);
    port_alone.or(ip_alone).or_else(resolved).ok_or_else(|| {
        let cause = "expected an address such as 0.0.0.0:8000";
        InputError::new(cause).within(format!("--listen {text}"))
    })
}
