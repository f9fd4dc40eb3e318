//! A bot that someone else started, on its way from a lobby to a seat.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use botyard_core::replay::SeatNotes;
use botyard_link::{EarlyConnections, NoReply};
use tokio::net::TcpSocket;

use crate::{Link, MatchError, MatchSpec, Seat, SeatLease};

/// A bot that a lobby has reached.
pub struct RemoteBot {
    pub name: String,
    pub address: SocketAddr,
    /// A network transport, or a tunnel.
    pub link: Link,
    /// Where a network transport finds the connection for the first request.
    pub connections: Arc<EarlyConnections>,
    pub lease: SeatLease,
    /// What its owner is told after the result.
    pub notice: Option<String>,
}

impl RemoteBot {
    /// Fails if the bot has gone since the lobby reached it.
    pub(crate) async fn check_present(&self) -> Result<(), MatchError> {
        let reached = match &self.link {
            Link::Tunnel(tunnel) => tunnel.check().await,
            _ => self.connections.open(self.address).await,
        };
        reached.map_err(|failure| match failure {
            NoReply::Machine(error) => {
                MatchError::machine("this machine cannot open a connection", error)
            }
            _ => MatchError::BotLeft { name: self.name.clone() },
        })
    }

    pub(crate) fn into_seat(self, spec: &MatchSpec, number: usize) -> Seat {
        let bot = self.address.to_string();
        let notes = SeatNotes { seat: number, bot, ..SeatNotes::default() };
        let mut seat = Seat::new(self.link, notes, spec.seat_config());
        seat.lease = Some(self.lease);
        seat.notice = self.notice;
        seat
    }
}

/// Waits a while for this machine to have so many sockets to spare. A bot from a lobby that misses
/// its final message waits for ever, and never registers again.
pub(crate) async fn wait_for_sockets(count: usize) {
    const PATIENCE: Duration = Duration::from_secs(10);
    let make_all = || (0..count).map(|_| TcpSocket::new_v4()).collect::<io::Result<Vec<_>>>();
    let Err(error) = make_all() else { return };
    tracing::warn!("cannot tell the bots yet that their match is over: {error}");
    let began = Instant::now();
    while make_all().is_err() && began.elapsed() < PATIENCE {
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}
