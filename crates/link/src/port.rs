//! Finding a port for a bot to listen on, and keeping it free until the bot does.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::net::{Ipv4Addr, UdpSocket};
use std::ops::Range;

use tokio::net::TcpSocket;

/// Below the ports that the system hands to outgoing connections, any of which could take one.
const PORTS: Range<u16> = 20_000..32_000;

/// No other Botyard on this machine picks the port while this lives.
pub struct ReservedPort {
    pub number: u16,
    /// Holding the TCP port would keep the bot out, so its UDP twin serves as the lock.
    _lock: UdpSocket,
}

impl ReservedPort {
    pub fn find() -> io::Result<Self> {
        let first = RandomState::new().hash_one(()) as usize % PORTS.len();
        for number in PORTS.cycle().skip(first).take(PORTS.len()) {
            match Self::reserve(number) {
                Err(error) if error.kind() == io::ErrorKind::AddrInUse => {}
                outcome => return outcome,
            }
        }
        Err(io::Error::other(format!("no port is free in {PORTS:?}")))
    }

    fn reserve(number: u16) -> io::Result<Self> {
        let lock = UdpSocket::bind((Ipv4Addr::LOCALHOST, number))?;
        // Without SO_REUSEADDR, as many bots bind: a port that a past match left busy won't do.
        TcpSocket::new_v4()?.bind((Ipv4Addr::LOCALHOST, number).into())?;
        Ok(Self { number, _lock: lock })
    }
}
