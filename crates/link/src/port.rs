//! Finding a port for a bot to listen on, and keeping it free until the bot does.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::net::{Ipv4Addr, UdpSocket};
use std::ops::Range;
use std::time::{Duration, Instant};

use tokio::net::TcpSocket;

/// Below the ports that the system hands to outgoing connections, any of which could take one.
const PORTS: Range<u16> = 10_000..32_000;
/// A port stays busy for a minute after its match, so hundreds of matches a second use them all.
const PATIENCE: Duration = Duration::from_secs(90);

/// No other Botyard on this machine picks the port while this lives.
pub struct ReservedPort {
    pub number: u16,
    /// Holding the TCP port would keep the bot out, so its UDP twin serves as the lock.
    _lock: UdpSocket,
}

impl ReservedPort {
    pub async fn find() -> io::Result<Self> {
        let (began, chance) = (Instant::now(), RandomState::new());
        for attempt in (1_u32..).take_while(|_| began.elapsed() < PATIENCE) {
            match Self::reserve(PORTS.start + chance.hash_one(attempt) as u16 % PORTS.len() as u16)
            {
                Err(error) if error.kind() == io::ErrorKind::AddrInUse => {}
                outcome => return outcome,
            }
            if attempt.is_multiple_of(32) {
                tokio::time::sleep(Duration::from_millis(20)).await;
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
