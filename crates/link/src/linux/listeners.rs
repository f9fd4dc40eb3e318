//! The TCP addresses at which something listens in this sandbox, as its `/proc` shows.

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::path::Path;

use super::usage::read_proc_file;

/// The state of a listening socket in the kernel's tables.
const LISTENING: &str = "0A";

pub fn listening_addresses() -> io::Result<Vec<SocketAddr>> {
    let mut addresses = Vec::new();
    for path in ["/proc/net/tcp", "/proc/net/tcp6"] {
        let table = read_proc_file(Path::new(path))?;
        addresses.extend(table.lines().filter_map(listener_in));
    }
    Ok(addresses)
}

/// Reads a line that starts as `NUMBER LOCAL_ADDRESS REMOTE_ADDRESS STATE`.
fn listener_in(line: &str) -> Option<SocketAddr> {
    let fields = Vec::from_iter(line.split_whitespace());
    let [_, local_address, _, LISTENING, ..] = fields[..] else { return None };
    let (ip, port) = local_address.split_once(':')?;
    let port = u16::from_str_radix(port, 16).ok()?;
    Some(SocketAddr::new(parse_ip(ip)?, port))
}

/// The kernel prints an address as 32-bit words in hexadecimal, in this machine's byte order.
fn parse_ip(hex: &str) -> Option<IpAddr> {
    let mut bytes = Vec::new();
    for start in (0..hex.len()).step_by(8) {
        let word = u32::from_str_radix(hex.get(start..start + 8)?, 16).ok()?;
        bytes.extend(word.to_ne_bytes());
    }
    if let Ok(v4) = <[u8; 4]>::try_from(&bytes[..]) {
        return Some(v4.into());
    }
    let v6 = <[u8; 16]>::try_from(&bytes[..]).ok()?;
    Some(v6.into())
}

#[cfg(all(test, target_endian = "little"))]
mod tests {
    use super::*;

    #[test]
    fn only_a_listening_socket_has_its_address_read() {
        let v4 = "0: 0100007F:1F90 00000000:0000 0A 00000000:00000000";
        let v6 = "1: 00000000000000000000000001000000:0050 0:0000 0A 0:0";
        let connected = "2: 0100007F:1F90 0100007F:D431 01 00000000:00000000";
        assert_eq!(listener_in(v4).unwrap().to_string(), "127.0.0.1:8080");
        assert_eq!(listener_in(v6).unwrap().to_string(), "[::1]:80");
        assert_eq!(listener_in(connected), None);
    }
}
