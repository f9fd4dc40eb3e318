//! Taking joiners' connections. Each gets a thread, so that none holds up another's replies.

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use botyard_link::block_on;
use botyard_referee::{HostMode, MatchSpec, PassedConnection, RunContext, StopToken};
use tokio::net::TcpStream;
use tokio::sync::{Semaphore, mpsc};

use super::connection::{Arrival, HostSide};
use super::members::Joiners;
use super::protocol::{VERSION, Versions, Welcome};
use super::socket::SocketError;

const MAX_CONNECTIONS: usize = 256;
/// How long the joiners get to take the last replays, and how long if the host was stopped.
const TIME_TO_FINISH: Duration = Duration::from_secs(120);
const TIME_TO_STOP: Duration = Duration::from_secs(3);

/// Serves the joiners of one host. Clones share them.
#[derive(Clone)]
pub struct JoinServer {
    host: Arc<HostSide>,
    /// Each connection holds a permit.
    room: Arc<Semaphore>,
}

impl JoinServer {
    /// Also gives the bots that want a seat at a table, as they come.
    pub fn new(
        spec: &MatchSpec,
        mode: HostMode,
        joiners: Joiners,
        context: &RunContext,
    ) -> (Self, mpsc::UnboundedReceiver<Arrival>) {
        let welcome = Welcome {
            versions: Versions { protocol: VERSION, botyard: env!("CARGO_PKG_VERSION").to_owned() },
            game: spec.game.info.name.to_owned(),
            rules_version: spec.rules_version,
            settings: spec.settings.clone(),
            no_timeout: spec.no_timeout,
        };
        let (arrivals, receiver) = mpsc::unbounded_channel();
        let host = HostSide {
            game: spec.game,
            mode,
            welcome: serde_json::to_vec(&welcome).expect("settings have a JSON form"),
            joiners,
            arrivals,
            context: context.clone(),
            closing: StopToken::new(),
            is_done: AtomicBool::new(false),
        };
        (Self { host: Arc::new(host), room: Arc::new(Semaphore::new(MAX_CONNECTIONS)) }, receiver)
    }

    pub fn take(&self, (stream, peer): PassedConnection) {
        let address = SocketAddr::new(peer.ip().to_canonical(), peer.port());
        let Ok(permit) = self.room.clone().try_acquire_owned() else {
            let reason = format!("{MAX_CONNECTIONS} are connected with `botyard join` already");
            self.host.context.report_refusal(address.ip(), &reason);
            return;
        };
        let host = self.host.clone();
        let started = std::thread::Builder::new().spawn(move || {
            let _permit = permit;
            match block_on(async { host.serve(TcpStream::from_std(stream)?, address).await }) {
                Ok(Err(error @ (SocketError::Garbled | SocketError::TooLong))) => {
                    host.context.report_refusal(address.ip(), &error.to_string());
                }
                // The queue or the match's result says that a joiner has gone.
                Ok(_) => {}
                Err(error) => warn_of_fault(address.ip(), &error),
            }
        });
        if let Err(error) = started {
            warn_of_fault(address.ip(), &error);
        }
    }

    /// Tells the joiners that the host closes, and waits until they have their last replays.
    pub fn close(&self, is_done: bool) {
        self.host.is_done.store(is_done, Ordering::Relaxed);
        self.host.closing.cancel();
        let began = Instant::now();
        while self.room.available_permits() < MAX_CONNECTIONS {
            let is_stopped = self.host.context.stop.is_cancelled();
            if began.elapsed() > if is_stopped { TIME_TO_STOP } else { TIME_TO_FINISH } {
                return;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}

fn warn_of_fault(from: IpAddr, error: &io::Error) {
    tracing::warn!("this machine cannot serve `botyard join` from {from}: {error}");
}
