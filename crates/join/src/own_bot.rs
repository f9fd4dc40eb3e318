//! The user's bot, which is prepared and started anew for each match.

use std::mem;
use std::net::{Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use botyard_bots::{Bot, BotKind, BotSpec, Executable, Instance, PrepareOptions, Protocol};
use botyard_core::replay::SeatNotes;
use botyard_core::text::printable;
use botyard_core::{Fault, Level, Status};
use botyard_link::http::Client;
use botyard_link::{CommandLine, EarlyConnections, Network, Program, Transport};
use botyard_referee::{BotLauncher, ConnectMode, Game, MatchError, MatchSpec, Seat, fresh_seed};

use crate::JoinError;

/// A program that has not played yet must run for this long before it may take a seat.
const TIME_TO_FAIL: Duration = Duration::from_millis(500);
const TIME_BETWEEN_ATTEMPTS: Duration = Duration::from_secs(3);

/// A bot that is not running.
pub struct OwnBot {
    game: &'static Game,
    argument: String,
    options: PrepareOptions,
    pub prepared: Bot,
    /// Whether it has been prepared since it was last started.
    is_fresh: bool,
    /// Whether it has played as it is now, without a crash.
    pub has_played: bool,
    /// Until it has once come up, a failure ends the program, as its owner is still watching.
    pub has_come_up: bool,
    /// The latest failure that was reported, so that it is not repeated.
    last_problem: Option<String>,
}

/// A bot that is running, and has no seat yet.
pub struct StartedBot {
    pub seat: Seat,
    /// Where a bot at a URL may listen, and the connection for its first request.
    addresses: Vec<SocketAddr>,
    connections: Arc<EarlyConnections>,
    _files: Vec<Instance>,
}

impl OwnBot {
    /// It may build, so it must not be called inside a runtime.
    pub fn prepare(
        argument: &str,
        game: &'static Game,
        options: PrepareOptions,
    ) -> Result<Self, MatchError> {
        let prepared = BotSpec::parse(argument, game)?.prepare(game, &options)?;
        Ok(Self {
            game,
            argument: argument.to_owned(),
            options,
            prepared,
            is_fresh: true,
            has_played: false,
            has_come_up: false,
            last_problem: None,
        })
    }

    /// Starts the bot as its files now are. If an edit has broken it, this waits for the next.
    pub async fn start(&mut self, terms: &MatchSpec, name: &str) -> Result<StartedBot, JoinError> {
        loop {
            match self.try_to_start(terms).await {
                Ok(mut started) => {
                    started.seat.label_log(name);
                    return Ok(started);
                }
                Err(error) => self.wait_after(error).await?,
            }
        }
    }

    /// Reports a failure to start and waits, unless it is to end the program.
    pub async fn wait_after(&mut self, error: JoinError) -> Result<(), JoinError> {
        if !self.has_come_up {
            return Err(error);
        }
        self.has_played = false;
        let problem = error.to_string();
        if self.last_problem.as_ref() != Some(&problem) {
            for line in problem.lines() {
                tracing::warn!("{}", printable(line));
            }
            tracing::warn!("the bot takes no seat until that is put right");
        }
        self.last_problem = Some(problem);
        tokio::time::sleep(TIME_BETWEEN_ATTEMPTS).await;
        Ok(())
    }

    pub fn note_come_up(&mut self) {
        self.has_come_up = true;
        self.last_problem = None;
    }

    async fn try_to_start(&mut self, terms: &MatchSpec) -> Result<StartedBot, JoinError> {
        if !mem::take(&mut self.is_fresh) {
            self.prepare_again().await?;
        }
        let mut bot = self.prepared.clone();
        let connections = Arc::<EarlyConnections>::default();
        let mut addresses = Vec::new();
        match &mut bot.kind {
            BotKind::BuiltIn(level) if !matches!(self.game.wire.connect, ConnectMode::Lua) => {
                bot.kind = built_in_as_program(self.game, *level)?;
            }
            BotKind::Url(url, network) => {
                addresses = addresses_of(&Client::new(url.clone()));
                *network = Network::DialledEarly(connections.clone());
            }
            _ => {}
        }
        let spec = MatchSpec { seed: fresh_seed(), ..terms.with_bots(vec![bot]) };
        let launcher = BotLauncher::prepare(&spec).await.map_err(MatchError::from)?;
        let seat = launcher.launch(0, 0).await?;
        let _files = launcher.into_instances();
        let mut started = StartedBot { seat, addresses, connections, _files };
        let wait = if self.has_played { Duration::ZERO } else { TIME_TO_FAIL };
        if let Some(fault) = started.fault_within(wait).await {
            started.stop("it cannot start").await;
            return Err(JoinError::NotStarted(fault));
        }
        Ok(started)
    }

    async fn prepare_again(&mut self) -> Result<(), MatchError> {
        let game = self.game;
        let argument = self.argument.clone();
        let options = self.options.clone();
        let earlier = self.prepared.clone();
        let preparing = tokio::task::spawn_blocking(move || {
            BotSpec::parse(&argument, game)?.prepare_again(game, &options, &earlier)
        });
        let prepared = preparing.await.expect("preparing a bot does not panic")?;
        if prepared.content_hash != self.prepared.content_hash {
            tracing::info!("the bot has changed, and its new version plays from now on");
            self.has_played = false;
        }
        self.prepared = prepared;
        Ok(())
    }
}

impl StartedBot {
    /// Why it cannot play, if that is known or shows within `wait`.
    pub async fn fault_within(&mut self, wait: Duration) -> Option<Fault> {
        let mut first_failure = None;
        for &address in &self.addresses {
            let Err(failure) = self.connections.open(address).await else { return None };
            first_failure.get_or_insert(failure);
        }
        match first_failure {
            Some(failure) => Some(Fault::new(Status::Timeout, failure)),
            None => self.seat.fault_within(wait).await,
        }
    }

    /// Sends the bot its final message, waits until it is gone, and gives the notes on it.
    pub async fn stop(mut self, reason: &str) -> SeatNotes {
        self.seat.dismiss(reason);
        self.seat.report(String::new()).await.notes
    }
}

/// A referee's loop calls a built-in bot directly, but here there are only the bytes of requests.
fn built_in_as_program(game: &Game, level: Level) -> Result<BotKind, MatchError> {
    let failed = |error| MatchError::machine("cannot find Botyard's own program", error);
    let botyard = std::env::current_exe().map_err(failed)?;
    let words = [&botyard.to_string_lossy(), "bot", game.info.name, level.name(), "--stdio"];
    let program = Program::new(CommandLine::of(words), ".".into());
    Ok(BotKind::Program(Executable::Command(program), Protocol::Stdio))
}

/// It gives none for a URL with another machine's name, whose bot is taken to be running.
fn addresses_of(client: &Client) -> Vec<SocketAddr> {
    match client.address() {
        // Some servers take `localhost` to mean its IPv6 address.
        Some(address) if client.name().contains("//localhost") => {
            vec![address, (Ipv6Addr::LOCALHOST, address.port()).into()]
        }
        address => Vec::from_iter(address),
    }
}
