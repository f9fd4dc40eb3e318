//! Dialling a bot that may not be listening yet, or not where others can reach it.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::time::{Duration, Instant};

use botyard_link::{Clock, NoReply, Precision, Starved};
use tokio::time::timeout;

use super::{Link, Seat};

/// The pauses between attempts at a bot's first request.
pub(super) struct Redial {
    pause: Duration,
    /// When to tell the user that a bot elsewhere is still not reached; `None` once that is done.
    warn_at: Option<Instant>,
}

impl Redial {
    pub fn new() -> Self {
        let warn_at = Some(Instant::now() + Duration::from_secs(1));
        Self { pause: Duration::from_millis(1), warn_at }
    }

    /// Waits a moment if the bot may still come up, and says whether it may.
    pub async fn wait_to_retry(
        &mut self,
        seat: &mut Seat,
        failure: &NoReply,
    ) -> Result<bool, Starved> {
        let NoReply::Unreachable { error, .. } = failure else { return Ok(false) };
        let is_forbidden = error.kind() == ErrorKind::PermissionDenied;
        let is_out_of_time = seat.config.clock == Clock::Running && seat.startup_left().is_zero();
        if is_forbidden || is_out_of_time || seat.ends_while_starting(self.pause).await? {
            return Ok(false);
        }
        if seat.process.is_none() && self.warn_at.take_if(|at| *at <= Instant::now()).is_some() {
            tracing::warn!("still trying to reach a bot: {}", explain_failure(seat, failure));
        }
        self.pause = (self.pause * 2).min(Duration::from_millis(50));
        Ok(true)
    }
}

impl Seat {
    pub(super) fn startup_left(&self) -> Duration {
        self.config.limits.startup.saturating_sub(self.startup_used)
    }

    pub(super) fn startup_precision(&self) -> Precision {
        Precision::for_budget(self.startup_used, self.config.limits.startup)
    }

    /// Gives the bot `pause` of its time to start, and says whether its process has ended in it.
    async fn ends_while_starting(&mut self, pause: Duration) -> Result<bool, Starved> {
        let precision = self.startup_precision();
        let ended = async {
            match &mut self.process {
                Some(process) => process.ended().await,
                None => std::future::pending().await,
            }
        };
        let startup = self.config.limits.startup;
        let timed = self.timer.time(startup, precision, timeout(pause, ended)).await?;
        self.startup_used += timed.took;
        Ok(matches!(timed.output, Some(Ok(_))))
    }
}

/// Describes a failure, with its usual cause in a classroom if the bot is on another machine.
pub(super) fn explain_failure(seat: &Seat, failure: &NoReply) -> String {
    if let (Link::Tunnel(tunnel), NoReply::Late(_)) = (&seat.link, failure) {
        return format!("{failure}{}", tunnel.explain_lateness());
    }
    let advice = match (seat.link.address(), failure) {
        (_, NoReply::Late(_)) if seat.history.has_acted => "",
        (Some(address), _) => advice_on_dialling(address.ip(), failure),
        (None, _) => "",
    };
    format!("{failure}{advice}")
}

/// A clause with the usual reason why a bot on another machine is not reached, or nothing.
pub fn advice_on_dialling(ip: IpAddr, failure: &NoReply) -> &'static str {
    let this_machine = [IpAddr::from(Ipv4Addr::LOCALHOST), Ipv6Addr::LOCALHOST.into()];
    match failure {
        _ if this_machine.contains(&ip) => "",
        NoReply::Unreachable { error, .. } if error.kind() == ErrorKind::ConnectionRefused => {
            "; if the bot is running, it listens only on 127.0.0.1 and must bind 0.0.0.0, or it is \
             behind NAT and needs `botyard join`"
        }
        NoReply::Late(_) | NoReply::Unreachable { .. } => {
            "; NAT or a firewall may be in the way, and `botyard join` gets past both"
        }
        _ => "",
    }
}
