//! Playing at a host's tables: its requests go to the bot, and the bot's replies go back.

use std::convert::Infallible;
use std::pin::pin;
use std::time::Duration;

use botyard_core::ExitStatus;
use botyard_core::text::printable;
use botyard_host::joiners::protocol::{Failure, ToHost, ToJoiner, safe_sentence};
use botyard_link::{NoReply, Request};
use botyard_referee::{MatchError, MatchSpec};
use tokio::task::LocalSet;

use crate::connection::{Connection, Ending};
use crate::own_bot::StartedBot;
use crate::player::Player;
use crate::results::Results;

/// A host keeps no more than this of a message that is not whole.
const QUOTED_BYTES: usize = 512;

/// Plays match after match.
pub async fn play_at_tables(
    connection: &mut Connection,
    terms: &MatchSpec,
    player: &mut Player,
    results: &mut Results<'_>,
) -> Result<Infallible, Ending> {
    loop {
        results.take_until_invited(connection).await?;
        // A bot's tasks, such as the one that keeps its port, end with its match.
        LocalSet::new().run_until(play_match(connection, terms, player, results)).await?;
    }
}

async fn play_match(
    connection: &mut Connection,
    terms: &MatchSpec,
    player: &mut Player,
    results: &mut Results<'_>,
) -> Result<(), Ending> {
    let bot = tokio::select! {
        started = player.bot.start(terms, &player.identity.name) => started?,
        ending = wait_for_end(connection) => return Err(ending),
    };
    let mut relay = Relay { connection, player, bot, number: None, requests: 0 };
    let outcome = relay.run().await;
    let Relay { bot, number, .. } = relay;
    let reason = outcome.as_ref().map_or_else(ToString::to_string, Clone::clone);
    let notes = bot.stop(&reason).await;
    results.own_notes = number.map(|number| (number, notes));
    outcome?;
    tracing::info!("{reason}");
    Ok(())
}

/// A host says nothing between its invitation and the answer, unless it closes.
async fn wait_for_end(connection: &mut Connection) -> Ending {
    loop {
        if let Err(ending) = connection.receive().await {
            return ending;
        }
    }
}

/// One start of the bot, from asking for a seat to its dismissal.
struct Relay<'a> {
    connection: &'a mut Connection,
    player: &'a mut Player,
    bot: StartedBot,
    /// The host's number for the match, once it has started.
    number: Option<u64>,
    requests: u32,
}

impl Relay<'_> {
    /// Gives the reason for the bot's final message.
    async fn run(&mut self) -> Result<String, Ending> {
        self.connection.send(ToHost::Ready).await?;
        let mut overtaking = None;
        loop {
            let message = match overtaking.take() {
                Some(message) => message,
                None => self.connection.receive().await?,
            };
            match message {
                ToJoiner::Queued { row, link } => self.player.note_admitted(&row, link.as_deref()),
                ToJoiner::Check => {
                    if let Some(fault) = self.bot.fault_within(Duration::ZERO).await {
                        self.player.bot.has_played = false;
                        self.connection.send(ToHost::Absent).await?;
                        return Ok(format!("the bot has left the queue, without a loss: {fault}"));
                    }
                    self.connection.send(ToHost::Present).await?;
                }
                ToJoiner::Started { number } => {
                    tracing::info!("match {number} starts");
                    self.number = Some(number);
                    self.player.bot.has_played = true;
                }
                ToJoiner::Ask { number, body, reply_lines } => {
                    let request = Request { reply_lines: reply_lines.into(), ..Request::new(body) };
                    overtaking = self.answer(number, &request).await?;
                }
                ToJoiner::Dismiss { reason } => return Ok(safe_sentence(&reason)),
                _ => {}
            }
        }
    }

    /// Passes one request on. If the host stops waiting for the reply, this gives its next message.
    async fn answer(&mut self, number: u32, request: &Request) -> Result<Option<ToJoiner>, Ending> {
        self.requests = self.requests.saturating_add(1);
        let seat = &mut self.bot.seat;
        seat.begin_input(self.requests);
        let mut half_time = pin!(tokio::time::sleep(seat.config().limits.time_for_reply() / 2));
        let mut has_sent_sign = false;
        let mut reply = pin!(seat.relay(request));
        let outcome = loop {
            tokio::select! {
                biased;
                outcome = &mut reply => break outcome,
                message = self.connection.receive() => return message.map(Some),
                () = &mut half_time, if !has_sent_sign => {
                    has_sent_sign = true;
                    self.connection.send(ToHost::Thinking(number)).await?;
                }
            }
        };
        let outcome = outcome_for_host(outcome);
        if matches!(outcome, Err(Failure::Crashed(_))) {
            self.player.bot.has_played = false;
        }
        self.connection.send(ToHost::Reply(number, outcome)).await?;
        Ok(None)
    }
}

/// Tells the user what the host is not told: the bot's command and its output.
fn outcome_for_host(
    outcome: Result<Result<Vec<u8>, NoReply>, MatchError>,
) -> Result<Vec<u8>, Failure> {
    let failure = match outcome {
        Ok(Ok(reply)) => return Ok(reply),
        Ok(Err(failure)) => failure,
        Err(error) => {
            tracing::warn!("{}", printable(&error.to_string()));
            return Err(Failure::Machine);
        }
    };
    Err(match failure {
        NoReply::Late(limit) => Failure::Late(limit),
        NoReply::Gone(fault) => {
            tracing::warn!("the bot has crashed: {fault}");
            match fault.exit_status {
                Some(ExitStatus::MachineFailed(_)) => Failure::Machine,
                Some(ExitStatus::NotStarted(_)) | None => Failure::Crashed("did not start".into()),
                Some(end) => Failure::Crashed(end.to_string()),
            }
        }
        _ => {
            let bytes = failure.bytes().map(|bytes| bytes[..bytes.len().min(QUOTED_BYTES)].into());
            Failure::Missed { problem: failure.to_string(), bytes }
        }
    })
}
