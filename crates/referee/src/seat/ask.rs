//! Asking a seat once, under its clock. Every game asks its programs through this file.

use std::fmt::Display;
use std::time::Duration;

use botyard_core::settings::DurationSetting;
use botyard_core::{Decision, Fault, Status, Symptom};
use botyard_link::{NoReply, Process, Request};
use futures_util::FutureExt;

use super::redial::explain_failure;
use super::send::Sent;
use super::{Forgives, Link, ReplyLimits, Seat};
use crate::{BadReply, MatchError, bot_variables};

/// How long a bot that has dropped a request gets to turn out dead. Without this wait, the round
/// in which a crash is noticed, and so the digest, would depend on timing.
const TIME_TO_DIE: Duration = Duration::from_millis(250);

/// What came of asking a seat.
pub struct Answer<Action, Refusal> {
    /// The decision, or the fault for which the caller must [`Seat::remove`] the bot.
    pub decision: Result<Decision<Action, Refusal>, Fault>,
    /// The bot's own time. It is `None` if the bot never came up, and so was sent nothing.
    pub took: Option<Duration>,
}

impl Seat {
    /// Sends a request, and judges the reply or its absence. `label` starts the note of an error,
    /// as in `round 3`. `Err` means that this machine or the game has failed.
    pub async fn ask<Action, Refusal>(
        &mut self,
        request: &Request,
        label: &dyn Display,
        read_reply: impl FnOnce(&[u8]) -> Result<Action, BadReply<Refusal>>,
    ) -> Result<Answer<Action, Refusal>, MatchError> {
        if let Link::Broken(fault) = &self.link {
            return Ok(Answer { decision: Err(fault.clone()), took: None });
        }
        let is_first = self.history.requests == 0;
        let Sent { outcome, took } = self.send(request).await?;
        let decision = match outcome {
            Ok(reply) => {
                // The first reply includes starting up, which has a time limit of its own.
                let thinking_time = if is_first { Duration::ZERO } else { took };
                *self.history.turn_time.get_or_insert_default() += thinking_time;
                self.note_taker.note_reply(&reply);
                self.note_if_repeated(label);
                self.judge_reply(&reply, read_reply(&reply), label, is_first)
            }
            Err(failure) => self.judge_failure(request, failure, label, is_first).await,
        };
        self.pause_soon();
        Ok(Answer { decision, took: Some(took) })
    }

    /// Notes that the bot's turn has ended without a miss.
    pub fn finish_turn(&mut self) {
        self.history.misses_in_a_row = 0;
        self.history.turn_time = None;
    }

    /// Counts the error of a bot that has answered a request only when it was sent again.
    fn note_if_repeated(&mut self, label: &dyn Display) {
        if self.link.transport().is_some_and(|transport| transport.was_request_repeated()) {
            let cause = format!("{}, so the request was sent again", NoReply::Closed);
            self.note_taker.note_error(
                label,
                cause,
                None,
                NoReply::Closed.kind(),
                Symptom::Repeated,
            );
        }
    }

    fn judge_reply<Action, Refusal>(
        &mut self,
        reply: &[u8],
        action: Result<Action, BadReply<Refusal>>,
        label: &dyn Display,
        is_first: bool,
    ) -> Result<Decision<Action, Refusal>, Fault> {
        let BadReply { refusal, problem, symptom } = match action {
            Ok(action) => {
                self.history.has_acted = true;
                return Ok(Decision::Acted(action));
            }
            Err(bad_reply) => bad_reply,
        };
        self.note_error(label, problem.clone(), Some(reply), symptom);
        let limits = self.config.limits;
        if limits.forgives != Forgives::Everything {
            return Err(Fault::new(Status::Invalid, problem));
        }
        if is_first && let Some(first_miss_reason) = limits.first_miss_reason {
            return Err(Fault::new(Status::Invalid, format!("{first_miss_reason}: {problem}")));
        }
        Ok(Decision::Refused(refusal))
    }

    async fn judge_failure<Action, Refusal>(
        &mut self,
        request: &Request,
        failure: NoReply,
        label: &dyn Display,
        is_first: bool,
    ) -> Result<Decision<Action, Refusal>, Fault> {
        if self.note_if_out_of_time(&failure, label) {
            return Ok(Decision::OutOfTime);
        }
        let (failure, symptom) = self.examine_failure(request, failure, is_first).await;
        let problem = explain_failure(self, &failure);
        self.note_taker.note_error(
            label,
            problem.clone(),
            failure.bytes(),
            failure.kind(),
            symptom,
        );

        if let NoReply::Gone(fault) = failure {
            return Err(*fault);
        }
        if let Some(crash) = self.crash_behind(&failure).await {
            return Err(crash);
        }
        let limits = self.config.limits;
        if !limits.forgives.allows(&failure) {
            return Err(Fault::new(Status::Invalid, problem));
        }
        if is_first && let Some(first_miss_reason) = limits.first_miss_reason {
            return Err(self.start_fault(&failure, format!("{first_miss_reason}: {problem}")));
        }
        self.count_miss(&problem)?;
        Ok(Decision::Missed)
    }

    /// Whether the time for the whole turn has run out, after the turn had had a reply.
    fn note_if_out_of_time(&mut self, failure: &NoReply, label: &dyn Display) -> bool {
        let ReplyLimits { timeout, turn_limit, .. } = self.config.limits;
        let (NoReply::Late(limit), Some(turn_limit)) = (failure, turn_limit) else { return false };
        if *limit >= timeout || self.history.turn_time.is_none() {
            return false;
        }
        let setting = turn_limit.setting;
        let time = DurationSetting(turn_limit.time);
        let cause = format!("the turn took longer than {setting} ({time})");
        self.note_taker.note_error(label, cause, None, failure.kind(), Symptom::TurnTooLong);
        true
    }

    /// Asks the transport what it knows of a reply that was late.
    async fn examine_failure(
        &mut self,
        request: &Request,
        failure: NoReply,
        is_first: bool,
    ) -> (NoReply, Symptom) {
        let mut symptom = failure.symptom();
        // A bot that is only slow to start would mislead the transport.
        let may_be_starting = is_first && self.config.limits.first_miss_reason.is_some();
        if let (&NoReply::Late(limit), Some(transport)) = (&failure, self.link.transport()) {
            if transport.has_reply_begun() {
                return (NoReply::Unfinished(limit), Symptom::Unfinished(None));
            }
            if self.config.is_check && !may_be_starting {
                symptom = transport.examine_lateness(request, limit).await;
            }
        }
        (failure, symptom)
    }

    /// The crash behind a missing reply, if the bot's process has ended.
    pub(crate) async fn crash_behind(&mut self, failure: &NoReply) -> Option<Fault> {
        let process = self.process.as_mut()?;
        if failure.may_be_a_crash() {
            process.ended_within(TIME_TO_DIE).await.ok()??;
        } else if matches!(failure, NoReply::Late(_)) {
            // An orphan that has outlived the reaper keeps the dead bot's pipes open.
            process.ended().now_or_never()?;
        } else {
            return None;
        }
        Some(process.wait_for_crash().await)
    }

    /// The fault of a bot that is still running, and has missed its first request.
    fn start_fault(&self, failure: &NoReply, mut cause: String) -> Fault {
        let status = match failure {
            NoReply::Unreachable { .. } | NoReply::Late(_) | NoReply::Unfinished(_) => {
                Status::Timeout
            }
            _ => Status::Invalid,
        };
        if matches!(failure, NoReply::Unreachable { .. }) && self.process.is_some() {
            let startup = DurationSetting(self.config.limits.startup);
            cause += &format!("; it must listen on {} within {startup}", bot_variables::PORT);
        }
        let output = self.process.as_ref().map(Process::output_tail).unwrap_or_default();
        Fault::new(status, cause).with_output(output)
    }

    /// Ends the bot's turn, and gives a fault if that was one miss too many.
    fn count_miss(&mut self, problem: &str) -> Result<(), Fault> {
        self.history.turn_time = None;
        self.history.misses_in_a_row += 1;
        let misses = self.history.misses_in_a_row;
        if misses < self.config.limits.misses_to_remove {
            return Ok(());
        }
        let turn = self.config.limits.turn_name;
        let missed =
            if misses == 1 { format!("a {turn}") } else { format!("{misses} {turn}s in a row") };
        Err(Fault::new(Status::Timeout, format!("missed {missed}: {problem}")))
    }
}
