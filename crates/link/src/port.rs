//! Finding a port for a bot to listen on, and keeping it free until the bot does.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::net::{Ipv4Addr, UdpSocket};
use std::ops::Range;
use std::time::{Duration, Instant};

use tokio::net::TcpSocket;

/// These lie below the ports that the system hands to outgoing connections, which could take one.
const PORTS: Range<u16> = 10_000..32_000;
/// A port stays busy for a minute after its match, so hundreds of matches a second use them all.
const SEARCH_TIMEOUT: Duration = Duration::from_secs(90);
const ATTEMPTS_BETWEEN_PAUSES: u32 = 32;
const PAUSE: Duration = Duration::from_millis(20);

/// A free TCP port, which no other Botyard on this machine picks while this lives.
pub struct ReservedPort {
    pub number: u16,
    /// Holding the TCP port would keep the bot out, so the UDP port of that number is the lock.
    _lock: UdpSocket,
}

impl ReservedPort {
    /// Tries ports at random until one is free.
    pub async fn find() -> io::Result<Self> {
        let began = Instant::now();
        let random = RandomState::new();
        let mut attempt = 0_u32;
        while began.elapsed() < SEARCH_TIMEOUT {
            attempt += 1;
            let offset = random.hash_one(attempt) as u16 % PORTS.len() as u16;
            match Self::reserve(PORTS.start + offset) {
                Err(error) if error.kind() == io::ErrorKind::AddrInUse => {}
                // Windows keeps ranges of ports for virtual machines.
                Err(error) if cfg!(windows) && error.kind() == io::ErrorKind::PermissionDenied => {}
                outcome => return outcome,
            }
            if attempt.is_multiple_of(ATTEMPTS_BETWEEN_PAUSES) {
                tokio::time::sleep(PAUSE).await;
            }
        }
        Err(io::Error::other(format!("no port is free in {PORTS:?}")))
    }

    fn reserve(number: u16) -> io::Result<Self> {
        let lock = UdpSocket::bind((Ipv4Addr::LOCALHOST, number))?;
        // Many bots bind without SO_REUSEADDR, so a port that a past match left busy will not do.
        TcpSocket::new_v4()?.bind((Ipv4Addr::LOCALHOST, number).into())?;
        Ok(Self { number, _lock: lock })
    }
}
