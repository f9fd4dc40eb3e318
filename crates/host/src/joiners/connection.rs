//! One joiner's connection, from the host's welcome to its last message.

use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use botyard_core::text::clean_name;
use botyard_referee::{Game, HostMode, RunContext, StopToken, Tunnel};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio::time::timeout;

use super::members::{Joiners, Membership};
use super::protocol::{Hello, TIME_TO_GREET, ToHost, ToJoiner};
use super::relay::relay;
use super::shared_replay::Delivery;
use super::socket::{JoinSocket, SocketError};

/// A joiner's bot that wants a seat at a table.
pub struct Arrival {
    /// What its row belongs to.
    pub id: String,
    pub name: String,
    pub address: SocketAddr,
    pub tunnel: Tunnel,
}

/// What all connections of one host have in common.
pub struct HostSide {
    pub game: &'static Game,
    pub mode: HostMode,
    /// The JSON of the first message.
    pub welcome: Vec<u8>,
    pub joiners: Joiners,
    pub arrivals: mpsc::UnboundedSender<Arrival>,
    pub context: RunContext,
    /// Cancelled once the last match is stored.
    pub closing: StopToken,
    /// Whether the host closes because it has played all its matches.
    pub is_done: AtomicBool,
}

/// A joiner that has been let in.
struct Connection<'a> {
    host: &'a HostSide,
    socket: JoinSocket,
    address: SocketAddr,
    name: String,
    membership: Membership,
}

impl HostSide {
    pub async fn serve(&self, stream: TcpStream, address: SocketAddr) -> Result<(), SocketError> {
        let Ok(greeted) = timeout(TIME_TO_GREET, self.greet(stream)).await else { return Ok(()) };
        let (socket, hello) = greeted?;
        let name = clean_name(&hello.name).unwrap_or_else(|| "bot".to_owned());
        let Some(membership) = self.enter(&hello).await else {
            let reason = format!(
                "another `botyard join` of the same user plays here as {name}. Stop that one, or \
                 give this bot another name, as in Ada=BOT"
            );
            self.context.report_refusal(address.ip(), &reason);
            socket.close_with(&ToJoiner::Refused(reason)).await;
            return Ok(());
        };
        let replaced = membership.signals.replaced.clone();
        let connection = Connection { host: self, socket, address, name, membership };
        replaced.run_until_cancelled(connection.run()).await.unwrap_or(Ok(()))
    }

    async fn greet(&self, stream: TcpStream) -> Result<(JoinSocket, Hello), SocketError> {
        let mut socket = JoinSocket::accept(stream).await?;
        socket.send_bytes(self.welcome.clone()).await?;
        let hello = socket.receive().await?;
        Ok((socket, hello))
    }

    /// Waits a moment for an earlier run with the same key, which may just have been stopped.
    async fn enter(&self, hello: &Hello) -> Option<Membership> {
        const PATIENCE: Duration = Duration::from_secs(2);
        let id = match self.mode {
            HostMode::Tables(_) => blake3::hash(hello.key.as_bytes()).to_string(),
            HostMode::Arena(arena) => (arena.id_of_key)(&hello.key),
        };
        let began = Instant::now();
        loop {
            let membership = self.joiners.enter(&id, hello.run);
            if membership.is_some() || began.elapsed() > PATIENCE {
                return membership;
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }
}

impl Connection<'_> {
    async fn run(mut self) -> Result<(), SocketError> {
        self.send_replays().await?;
        match self.host.mode {
            HostMode::Tables(_) => self.play_at_tables().await?,
            HostMode::Arena(_) => self.follow_arena().await?,
        }
        self.send_replays().await?;
        let is_done = self.host.is_done.load(Ordering::Relaxed);
        self.socket.close_with(&ToJoiner::Closed { is_done }).await;
        Ok(())
    }

    /// Replays go only between the matches, so that none holds up a request.
    async fn play_at_tables(&mut self) -> Result<(), SocketError> {
        while !self.host.arrivals.is_closed() {
            self.socket.send(&ToJoiner::Invite).await?;
            let ready = wait_for(&mut self.socket, |message| matches!(message, ToHost::Ready));
            let Some(ready) = self.host.closing.run_until_cancelled(ready).await else { break };
            ready?;
            let (tunnel, end) = Tunnel::open();
            let id = self.membership.id.clone();
            let arrival = Arrival { id, name: self.name.clone(), address: self.address, tunnel };
            if self.host.arrivals.send(arrival).is_err() {
                break;
            }
            relay(&mut self.socket, end).await?;
            self.send_replays().await?;
        }
        self.host.closing.cancelled().await;
        Ok(())
    }

    /// The bot has a connection of its own to the arena, so this one only reports its rounds.
    async fn follow_arena(&mut self) -> Result<(), SocketError> {
        self.socket.send(&ToJoiner::Invite).await?;
        loop {
            tokio::select! {
                () = self.host.closing.cancelled() => return Ok(()),
                () = self.membership.signals.delivered.notified() => {}
                // A joiner has nothing to say here but that it leaves.
                message = self.socket.receive::<ToHost>() => {
                    return message.and(Err(SocketError::Closed));
                }
            }
            if self.membership.next_delivery().is_some() {
                let reason = "the round is over".to_owned();
                self.socket.send(&ToJoiner::Dismiss { reason }).await?;
                self.send_replays().await?;
            }
        }
    }

    async fn send_replays(&mut self) -> Result<(), SocketError> {
        while let Some(Delivery { number, seat, replay }) = self.membership.next_delivery() {
            let replay = replay.redacted_for(self.host.game, seat);
            self.socket.send(&ToJoiner::Finished { number, seat, replay }).await?;
            // Sending succeeds for some seconds after a network has gone.
            wait_for(&mut self.socket, |message| matches!(message, ToHost::Received)).await?;
            self.membership.note_received(number);
        }
        Ok(())
    }
}

/// Skips the messages that still belong to the last match.
async fn wait_for(
    socket: &mut JoinSocket,
    is_awaited: fn(&ToHost) -> bool,
) -> Result<(), SocketError> {
    loop {
        match socket.receive().await? {
            ToHost::Leaving => return Err(SocketError::Closed),
            message if is_awaited(&message) => return Ok(()),
            _ => {}
        }
    }
}
