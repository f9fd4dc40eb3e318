//! Playing in a host's persistent arena, which the bot reaches over the game's own protocol.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::time::Duration;

use botyard_host::joiners::protocol::ToJoiner;
use botyard_referee::{Arena, ArenaVisit, MatchSpec, VisitEnd};
use tokio::sync::Notify;
use tokio::task::LocalSet;

use crate::JoinError;
use crate::connection::{Connection, Ending};
use crate::identity::Identity;
use crate::player::Player;
use crate::results::Results;

const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(3);

/// A host's arena, as a bot of this machine gets there.
pub struct RemoteArena<'a> {
    pub arena: Arena,
    pub address: SocketAddr,
    pub terms: &'a MatchSpec,
    /// Notified when a round is over in which the bot had a seat.
    pub round_over: Notify,
}

impl RemoteArena<'_> {
    /// Plays round after round.
    pub async fn play(
        &self,
        connection: &mut Connection,
        player: &mut Player,
        results: &mut Results<'_>,
    ) -> Result<Infallible, Ending> {
        results.take_until_invited(connection).await?;
        tokio::select! {
            ending = self.follow_rounds(connection, results) => ending,
            failure = self.keep_visiting(player) => Ok(failure?),
        }
    }

    async fn follow_rounds(
        &self,
        connection: &mut Connection,
        results: &mut Results<'_>,
    ) -> Result<Infallible, Ending> {
        loop {
            match connection.receive().await? {
                ToJoiner::Dismiss { .. } => self.round_over.notify_waiters(),
                message => results.take(connection, message).await?,
            }
        }
    }

    async fn keep_visiting(&self, player: &mut Player) -> Result<Infallible, JoinError> {
        loop {
            // A bot's tasks end with its round.
            let Some(end) = LocalSet::new().run_until(self.visit(player)).await? else { continue };
            match end {
                VisitEnd::NotLoaded(fault) => {
                    player.bot.wait_after(JoinError::NotStarted(fault)).await?;
                }
                VisitEnd::Machine(error) => player.bot.wait_after(error.into()).await?,
                VisitEnd::Refused(reason) => return Err(JoinError::Refused(reason)),
                VisitEnd::Removed(_) => {
                    tracing::warn!("{end}; it is started again in a moment");
                    player.bot.has_played = false;
                    tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
                }
                VisitEnd::Disconnected => {
                    // If the host has closed, the other connection says so meanwhile.
                    tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
                    tracing::warn!("{end}; trying to get it back");
                }
            }
        }
    }

    /// Starts the bot, and has it play. Gives `None` if it has played a round to its end.
    async fn visit(&self, player: &mut Player) -> Result<Option<VisitEnd>, JoinError> {
        let Identity { name, key } = &player.identity.clone();
        let mut bot = player.bot.start(self.terms, name).await?;
        player.bot.has_played = true;
        let on_admitted = &mut |row: &str, link: Option<&str>| player.note_admitted(row, link);
        let visit = ArenaVisit { host: self.address, name, key, seat: &mut bot.seat, on_admitted };
        let end = tokio::select! {
            Err(end) = (self.arena.visit)(visit) => Some(end),
            () = self.round_over.notified() => None,
        };
        bot.stop("the round is over").await;
        Ok(end)
    }
}
