//! Joining a host, and joining it again whenever the connection is lost.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::num::NonZero;
use std::path::Path;
use std::time::Duration;

use botyard_bots::PrepareOptions;
use botyard_host::joiners::protocol::{Hello, ToHost};
use botyard_link::CommandLine;
use botyard_link::block_on_many_matches;
use botyard_referee::{HostMode, MatchError, MatchSpec, StopToken, fresh_seed};
use tokio::sync::Notify;

use crate::arena::RemoteArena;
use crate::connection::{Connection, Ending};
use crate::host::Greeted;
use crate::identity::Identity;
use crate::own_bot::OwnBot;
use crate::player::Player;
use crate::replays::ReplayFolder;
use crate::results::Results;
use crate::tables::play_at_tables;
use crate::{Host, JoinError, JoinedMatch};

const TIME_BETWEEN_DIALS: Duration = Duration::from_secs(1);

/// What the user has asked of `botyard join`.
pub struct JoinPlan<'a> {
    /// The bot, as `play` takes it.
    pub bot: &'a str,
    /// How to start a bot that has no `bot.toml`.
    pub run: Option<CommandLine>,
    /// How many matches to play; `None` for as many as the host has.
    pub matches: Option<NonZero<u64>>,
    /// Where the replays go.
    pub folder: Option<&'a Path>,
}

/// Plays at the host, and shows `on_finished` each match, until the plan or the host is done.
pub fn join(
    host: &Host,
    plan: JoinPlan<'_>,
    stop: &StopToken,
    on_finished: &mut dyn FnMut(&JoinedMatch),
) -> Result<(), JoinError> {
    let game = host.game();
    let startup = host.terms.seat_config().limits.startup;
    // It also ends a build that is still under way when the host closes.
    let stop = stop.child_token();
    let options =
        PrepareOptions { run: plan.run, startup, stop: stop.clone(), ..PrepareOptions::default() };
    let bot = OwnBot::prepare(plan.bot, game, options)?;
    let identity = Identity::of(&bot.prepared.naming, game);
    let hello =
        Hello { key: identity.key.clone(), name: identity.name.clone(), run: fresh_seed().0 };
    let results = Results {
        game,
        folder: plan.folder.map(|path| ReplayFolder::open(path, game)).transpose()?,
        matches_left: plan.matches.map_or(u64::MAX, NonZero::get),
        own_notes: None,
        latest: None,
        on_finished,
    };
    let mut joiner = Joiner { host, hello, stop, player: Player::new(bot, identity), results };
    let outcome = block_on_many_matches(async {
        let outcome = joiner.run().await;
        joiner.stop.cancel();
        outcome
    });
    outcome.map_err(|error| MatchError::machine("cannot start to play", error))?
}

/// One run of `botyard join`.
struct Joiner<'a, 'b> {
    host: &'a Host,
    hello: Hello,
    stop: StopToken,
    player: Player,
    results: Results<'b>,
}

impl Joiner<'_, '_> {
    async fn run(&mut self) -> Result<(), JoinError> {
        loop {
            let Some(greeted) = self.stop.run_until_cancelled(self.dial()).await else {
                return Ok(());
            };
            let Greeted { socket, peer, terms } = greeted?;
            tracing::info!("joined {}, which plays {}", self.host.address, terms.game.info.name);
            let mut connection = Connection { socket, stop: self.stop.clone() };
            let Err(ending) = self.play(&mut connection, peer, &terms).await;
            match ending {
                Ending::Leaving => {
                    connection.socket.close_with(&ToHost::Leaving).await;
                    return Ok(());
                }
                Ending::HostDone => {
                    tracing::info!("{ending}");
                    return Ok(());
                }
                Ending::Failed(error) => return Err(error),
                Ending::HostStopped | Ending::Lost(_) => {
                    tracing::warn!("{ending}; trying to join again, until Ctrl-C");
                }
            }
            drop(connection);
            self.stop.run_until_cancelled(tokio::time::sleep(TIME_BETWEEN_DIALS)).await;
        }
    }

    /// Dials until the host answers.
    async fn dial(&self) -> Result<Greeted, JoinError> {
        loop {
            match self.host.dial_again().await {
                // A host that is closing, or a network's login page, looks like another server.
                Err(JoinError::Unreachable { .. } | JoinError::NotAHost { .. }) => {}
                outcome => return outcome,
            }
            tokio::time::sleep(TIME_BETWEEN_DIALS).await;
        }
    }

    async fn play(
        &mut self,
        connection: &mut Connection,
        address: SocketAddr,
        terms: &MatchSpec,
    ) -> Result<Infallible, Ending> {
        connection.socket.send(&self.hello).await?;
        let Self { player, results, .. } = self;
        match self.host.mode {
            HostMode::Tables(_) => play_at_tables(connection, terms, player, results).await,
            HostMode::Arena(arena) => {
                let arena = RemoteArena { arena, address, terms, round_over: Notify::new() };
                arena.play(connection, player, results).await
            }
        }
    }
}
