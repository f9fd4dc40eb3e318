//! Dialling a bot that may not be listening yet, or not where others can reach it.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::time::{Duration, Instant};

use botyard_link::{Clock, NoReply, Process};

use crate::{Game, Seat};

/// The pauses between attempts at a bot's first request.
pub struct Redial {
    clock: Clock,
    ip: Option<IpAddr>,
    pause: Duration,
    warn_at: Option<Instant>,
}

impl Redial {
    pub fn new(clock: Clock, ip: Option<IpAddr>) -> Self {
        let warn_at = Some(Instant::now() + Duration::from_secs(1));
        Self { clock, ip, pause: Duration::from_millis(1), warn_at }
    }

    /// Waits a moment if the bot may still come up, and says whether it may.
    pub async fn is_worthwhile<G: Game>(&mut self, seat: &mut Seat<G>, failure: &NoReply) -> bool {
        let out_of_time = self.clock == Clock::Running && seat.startup_left().is_zero();
        let is_fenced_off = |error: &std::io::Error| error.kind() == ErrorKind::PermissionDenied;
        if !matches!(failure, NoReply::Unreachable { error, .. } if !is_fenced_off(error))
            || out_of_time
            || ends_within(seat.process.as_mut(), self.pause).await
        {
            return false;
        }
        if seat.process.is_none() && self.warn_at.take_if(|at| *at <= Instant::now()).is_some() {
            tracing::warn!("still trying to reach a bot: {}", explain(seat, self.ip, failure));
        }
        self.pause = (self.pause * 2).min(Duration::from_millis(50));
        true
    }
}

async fn ends_within(process: Option<&mut Process>, limit: Duration) -> bool {
    let ended = async {
        match process {
            Some(process) => process.ended().await,
            None => std::future::pending().await,
        }
    };
    tokio::time::timeout(limit, ended).await.is_ok()
}

/// The failure, with its usual cause in a classroom if `ip` is another machine's.
pub fn explain<G: Game>(seat: &Seat<G>, ip: Option<IpAddr>, failure: &NoReply) -> String {
    let here = [IpAddr::from(Ipv4Addr::LOCALHOST), Ipv6Addr::LOCALHOST.into()];
    let elsewhere = ip.is_some_and(|ip| !here.contains(&ip));
    let advice = match failure {
        NoReply::Unreachable { error, .. }
            if elsewhere && error.kind() == ErrorKind::ConnectionRefused =>
        {
            "; if the bot is running, it listens only on 127.0.0.1 and must bind 0.0.0.0"
        }
        NoReply::Late(_) if elsewhere && seat.never_replied() => {
            "; a firewall on the bot's machine may be dropping the connection"
        }
        _ => "",
    };
    format!("{failure}{advice}")
}
