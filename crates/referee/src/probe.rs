//! Finding out which protocol a program speaks, by offering it both at once.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::time::Duration;

use botyard_bots::{PrepareOptions, Protocol, ProtocolGuess, TargetGame};
use botyard_core::{ExitStatus, Level, Seed};
use botyard_link::{Clock, Lines, Network, Process, Program, Request, Timer, block_on};
use tokio::time::{sleep, timeout};

use crate::check::is_json_message;
use crate::launch::ports::{Ports, with_ports};
use crate::{ConnectMode, Game, MatchError, bot_variables};

const POLL: Duration = Duration::from_millis(5);
/// How long an answer is waited for once the request has been read.
const ANSWER_TIME: Duration = Duration::from_secs(2);

impl TargetGame for Game {
    fn name(&self) -> &'static str {
        self.info.name
    }

    fn built_in_bots(&self) -> Vec<Level> {
        self.info.bots.iter().map(|bot| bot.level).collect()
    }

    fn takes_urls(&self) -> bool {
        matches!(self.wire.connect, ConnectMode::Http)
    }

    fn takes_scripts(&self) -> bool {
        matches!(self.wire.connect, ConnectMode::Lua)
    }

    fn try_protocol(
        &self,
        program: &Program,
        options: &PrepareOptions,
    ) -> io::Result<ProtocolGuess> {
        if !self.wire.connect.uses_network() {
            return Ok(ProtocolGuess::Proven(Protocol::Stdio));
        }
        let request = first_request(self).map_err(io::Error::other)?;
        let trial = offer_both_protocols(self, program, &request.body, options.startup);
        block_on(options.stop.run_until_cancelled(trial))?.ok_or(io::ErrorKind::Interrupted)?
    }
}

async fn offer_both_protocols(
    game: &Game,
    program: &Program,
    request: &str,
    startup: Duration,
) -> io::Result<ProtocolGuess> {
    let mut env = bot_variables::variables(Seed(1), &game.default_settings());
    let (program, mut ports) = with_ports(program, game.wire.connect, &mut env).await?;
    let (mut process, mut lines) = Process::start_on_stdio(&program, &env, "trial")?;
    ports.take_from_sandbox(process.wait_for_sandbox().await?);
    let network = process.network.clone();

    let mut timer = process.timer(Clock::Running);
    let answer_timer = timer.clone();
    let watching = async {
        tokio::select! {
            biased;
            spoken = speaks_native(&ports, &network) => spoken.map(|()| Some(Protocol::Native)),
            has_answered = answers(&mut lines, answer_timer, request) => {
                Ok(has_answered.then_some(Protocol::Stdio))
            }
            exit_status = process.ended() => match exit_status {
                ExitStatus::MachineFailed(cause) => Err(io::Error::other(cause)),
                _ => Ok(None),
            },
        }
    };
    let in_time = timer.within(startup, watching).await.map_err(io::Error::other)?;
    let seen = in_time.transpose()?.flatten();
    let likelier = if lines.has_read_input() { Protocol::Stdio } else { Protocol::Native };
    process.stop(Duration::ZERO).await;
    Ok(seen.map_or(ProtocolGuess::Unproven(likelier), ProtocolGuess::Proven))
}

/// The first request of a real match.
fn first_request(game: &Game) -> Result<Request, MatchError> {
    let players = game.info.usual_players();
    let settings = game.default_settings();
    let started =
        game.referee.start_match(&settings, None, players, Seed(1), game.rules.version())?;
    started.first_request().ok_or_else(|| MatchError::game("the game has no first request"))
}

/// Waits until the program registers, or else listens, as its game has it.
async fn speaks_native(ports: &Ports, network: &Network) -> io::Result<()> {
    if let Some(discovery) = &ports.discovery {
        return discovery.accept().await.map(drop);
    }
    let addresses =
        [(Ipv4Addr::LOCALHOST, ports.own).into(), (Ipv6Addr::LOCALHOST, ports.own).into()];
    while network.connect(&addresses).await.is_err() {
        sleep(POLL).await;
    }
    Ok(())
}

/// Sends a request on stdin. Gives `false` if the program reads it and no answer follows.
async fn answers(lines: &mut Lines, mut timer: Timer, request: &str) -> bool {
    lines.send(request.as_bytes()).await;
    while !lines.has_read_input() {
        // What it prints meanwhile is read, so that a full pipe does not block it.
        if let Ok(true) = timeout(10 * POLL, next_line_is_answer(lines)).await {
            return true;
        }
    }
    let answer = async { while !next_line_is_answer(lines).await {} };
    matches!(timer.within(ANSWER_TIME, answer).await, Ok(Some(())))
}

/// A program with its own protocol may print what it likes. This never ends once it has closed.
async fn next_line_is_answer(lines: &mut Lines) -> bool {
    let Ok(line) = lines.read_line().await else { return std::future::pending().await };
    is_json_message(&String::from_utf8_lossy(&line)) && lines.has_read_input()
}
