//! The TCP sockets that listen in this process's network, as `/proc` shows.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::net::{IpAddr, SocketAddr};

use super::scheduler::ProcessTree;

/// The state of a listening socket in the kernel's tables.
const LISTENING: &str = "0A";

/// A socket that listens.
#[derive(Debug, PartialEq, Eq)]
pub struct Listener {
    pub address: SocketAddr,
    inode: u64,
}

impl Listener {
    /// The processes that hold the socket, if this user may see them.
    pub fn holder(&self) -> Option<ProcessTree> {
        ProcessTree::holding(self.inode)
    }
}

pub fn listeners() -> impl Iterator<Item = Listener> {
    let tables = ["/proc/net/tcp", "/proc/net/tcp6"].into_iter().flat_map(File::open);
    tables.flat_map(|table| {
        let rows = BufReader::new(table).lines().map_while(Result::ok).skip(1);
        // The listeners come first, and thousands of past connections may follow them.
        rows.map_while(|row| listener_in(&row))
    })
}

/// The socket that takes connections to this port of the loopback.
pub fn listener_at(port: u16) -> Option<Listener> {
    let is_it = |Listener { address, .. }: &Listener| {
        let ip = address.ip().to_canonical();
        address.port() == port && (ip.is_loopback() || ip.is_unspecified())
    };
    listeners().find(is_it)
}

/// Reads a row that starts as `NUMBER LOCAL_ADDRESS REMOTE_ADDRESS STATE`. Its tenth is the inode.
fn listener_in(row: &str) -> Option<Listener> {
    let fields = Vec::from_iter(row.split_whitespace());
    let [_, local_address, _, LISTENING, _, _, _, _, _, inode, ..] = fields[..] else {
        return None;
    };
    let (ip, port) = local_address.split_once(':')?;
    let address = SocketAddr::new(parse_ip(ip)?, u16::from_str_radix(port, 16).ok()?);
    Some(Listener { address, inode: inode.parse().ok()? })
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
        let read = |start| listener_in(&format!("{start} 0:0 00:0 0 1000 0 4711 1"));
        let v4 = read("0: 0100007F:1F90 00000000:0000 0A");
        assert_eq!(v4, Some(Listener { address: "127.0.0.1:8080".parse().unwrap(), inode: 4711 }));
        let v6 = read("1: 00000000000000000000000001000000:0050 0:0000 0A");
        assert_eq!(v6.unwrap().address.to_string(), "[::1]:80");
        assert_eq!(read("2: 0100007F:1F90 0100007F:D431 01"), None);
    }
}
