//! Sending a seat's requests under its clock, and pausing its bot between them.

use std::time::{Duration, Instant};

use botyard_link::{Clock, NoReply, PAUSE_DELAY, Precision, Process, Request, Timed};

use super::progress::report_progress;
use super::redial::Redial;
use super::{Link, ReplyLimits, Seat};
use crate::{ConnectMode, MatchError, RulesMistake, VoidCause};

/// A check pauses a sandboxed bot before this many requests, to see that it survives that.
const PAUSES_IN_A_CHECK: u32 = 5;

/// What came of a request, and how much of the bot's own time that took.
pub(crate) struct Sent {
    pub outcome: Result<Vec<u8>, NoReply>,
    pub took: Duration,
}

impl Seat {
    /// Sends a request, and waits for its reply for as long as the bot has.
    pub(crate) async fn send(&mut self, request: &Request) -> Result<Sent, MatchError> {
        let is_first = self.history.requests == 0;
        let began = Instant::now();
        let sent = if is_first {
            self.send_first(request).await?
        } else {
            self.wait_for_pause_in_check().await;
            self.send_with_core(request, self.time_for_reply(), self.reply_precision()).await?
        };
        self.history.requests += 1;
        if let Some(lease) = &mut self.lease {
            lease.note_request(began, sent.outcome.is_ok());
        }
        match sent.outcome {
            Err(NoReply::Machine(error)) => {
                Err(MatchError::machine("this machine cannot open a connection", error))
            }
            Err(_) if self.timer.is_bot_elsewhere() && self.machine_sleep.has_happened() => {
                Err(VoidCause::MachineSlept.into())
            }
            _ => Ok(sent),
        }
    }

    /// Keeps a sandboxed bot from thinking on until its next request.
    pub(super) fn pause_soon(&self) {
        if let Some(process) = &self.process
            && self.config.clock == Clock::Running
        {
            process.pause_soon();
        }
    }

    /// Sends the first request again and again, until the bot listens or its time to start is up.
    async fn send_first(&mut self, request: &Request) -> Result<Sent, MatchError> {
        let ReplyLimits { timeout, startup, .. } = self.config.limits;
        let has_registered = matches!(self.config.wire.connect, ConnectMode::Register(_))
            && matches!(self.link, Link::Network(_));
        let mut redial = Redial::new();
        loop {
            let precision = self.startup_precision();
            let mut attempt = if has_registered {
                self.send_with_core(request, timeout, precision).await?
            } else {
                // Only its reply shows that it has started, and no core is kept for that long.
                self.send_once(request, self.startup_left().max(timeout), precision).await?
            };
            self.startup_used += attempt.took;
            match &mut attempt.outcome {
                Ok(_) => {}
                Err(NoReply::Late(limit)) if !has_registered => *limit = startup.max(timeout),
                Err(failure) => {
                    if redial.wait_to_retry(self, failure).await? {
                        continue;
                    }
                }
            }
            return Ok(attempt);
        }
    }

    /// Sends a request once no other bot is thinking on this bot's core.
    async fn send_with_core(
        &mut self,
        request: &Request,
        limit: Duration,
        precision: Precision,
    ) -> Result<Sent, MatchError> {
        let _core = self.timer.take_core().await;
        self.send_once(request, limit, precision).await
    }

    async fn send_once(
        &mut self,
        request: &Request,
        limit: Duration,
        precision: Precision,
    ) -> Result<Sent, MatchError> {
        if let Some(process) = &self.process {
            if matches!(self.link, Link::Network(_)) {
                process.network.prepare().await;
            }
            process.resume().await;
        }
        let Some(transport) = self.link.transport() else {
            return Err(RulesMistake::AskedAbsentBot { seat: self.note_taker.notes.seat }.into());
        };
        let exchange = self.timer.time(limit, precision, transport.exchange(request));
        let Timed { output, took } =
            report_progress(exchange, request, self.process.as_ref(), &self.note_taker).await?;
        Ok(Sent { outcome: output.unwrap_or(Err(NoReply::Late(limit))), took })
    }

    /// A check's opponent is so quick that the bot would otherwise never be paused.
    async fn wait_for_pause_in_check(&self) {
        let is_sandboxed = self.process.as_ref().is_some_and(Process::is_sandboxed);
        if is_sandboxed && self.config.is_check && self.history.requests <= PAUSES_IN_A_CHECK {
            tokio::time::sleep(3 * PAUSE_DELAY).await;
        }
    }

    /// The time for the next reply. Only the bot's own time counts against the limit for a turn.
    fn time_for_reply(&self) -> Duration {
        let ReplyLimits { timeout, turn_limit, .. } = self.config.limits;
        let used = self.history.turn_time.unwrap_or_default();
        turn_limit.map_or(timeout, |limit| limit.time.saturating_sub(used).min(timeout))
    }

    fn reply_precision(&self) -> Precision {
        match (self.config.limits.turn_limit, self.history.turn_time) {
            (Some(limit), Some(used)) => Precision::for_budget(used, limit.time),
            _ => self.precision,
        }
    }
}
