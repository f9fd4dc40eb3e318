//! Finding out which protocol a program speaks, by offering it both at once.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::time::Duration;

use botyard_bots::{Protocol, ProtocolGuess};
use botyard_core::{ExitStatus, Seed};
use botyard_link::{Lines, Network, Process, Program};
use botyard_referee::diagnosis::is_json_message;
use botyard_referee::{BotEnv, ConnectMode, DevTools, Level, SettingsOf};
use tokio::time::sleep;

use crate::play::play;
use crate::ports::{Ports, with_ports};
use crate::transcript::transcribe;
use crate::{Bot, MatchSpec, RunContext};

const GLANCE: Duration = Duration::from_millis(5);
/// How long an answer is waited for once the request has been read.
const ANSWER_TIME: Duration = Duration::from_secs(2);

pub async fn try_protocol<G: DevTools>(
    program: &Program,
    startup: Duration,
) -> io::Result<ProtocolGuess> {
    if let ConnectMode::Scripts = G::CONNECT_MODE {
        return Ok(ProtocolGuess::Proven(Protocol::Stdio));
    }
    let request = first_request::<G>().await.map_err(io::Error::other)?;
    let mut env = BotEnv { seed: Seed(1), settings: SettingsOf::<G>::default() }.variables();
    let (program, mut ports) = with_ports::<G>(program, &mut env).await?;
    let (mut process, mut lines) = Process::start_on_stdio(&program, &env, "trial")?;
    ports.take_from_sandbox(process.opened().await?);
    let network = process.network.clone();

    let seen = tokio::select! {
        biased;
        spoken = speaks_native(&ports, &network) => Some(spoken.map(|()| Protocol::Native)?),
        has_answered = answers(&mut lines, &request) => has_answered.then_some(Protocol::Stdio),
        exit_status = process.ended() => match exit_status {
            ExitStatus::MachineFailed(cause) => return Err(io::Error::other(cause)),
            _ => None,
        },
        () = sleep(startup) => None,
    };
    let likelier = if lines.has_read_input() { Protocol::Stdio } else { Protocol::Native };
    process.stop(Duration::ZERO).await;
    Ok(seen.map_or(ProtocolGuess::Unproven(likelier), ProtocolGuess::Proven))
}

/// What the first seat of a real match is sent.
async fn first_request<G: DevTools>() -> anyhow::Result<String> {
    let game = crate::game(G::INFO.name)?;
    let mut spec = MatchSpec::new(game, vec![Bot::built_in(Level::Idle); 2], Seed(1));
    spec.settings = game.smoke_test_settings(&spec.settings);
    let replay = play::<G>(&spec, Vec::new(), &RunContext::default()).await?;
    let mut first = None;
    transcribe::<G>(&replay, 0, &mut |entry| first = first.take().or(entry.request))?;
    Ok(first.expect("every match asks its seats something"))
}

/// Waits until the program registers, or else listens, as its game has it.
async fn speaks_native(ports: &Ports, network: &Network) -> io::Result<()> {
    if let Some(discovery) = &ports.discovery {
        return discovery.accept().await.map(drop);
    }
    let addresses =
        [(Ipv4Addr::LOCALHOST, ports.own).into(), (Ipv6Addr::LOCALHOST, ports.own).into()];
    while network.connect(&addresses).await.is_err() {
        sleep(GLANCE).await;
    }
    Ok(())
}

/// Gives `false` if the program reads the request and no answer follows.
async fn answers(lines: &mut Lines, request: &str) -> bool {
    lines.send(request.as_bytes()).await;
    let mut waited = Duration::ZERO;
    while waited < ANSWER_TIME {
        let glance = 10 * GLANCE;
        match tokio::time::timeout(glance, lines.read_line()).await {
            Ok(Ok(line)) => {
                // A program with its own protocol may print what it likes.
                if is_json_message(&String::from_utf8_lossy(&line)) && lines.has_read_input() {
                    return true;
                }
            }
            Ok(Err(_)) => std::future::pending().await,
            Err(_) if lines.has_read_input() => waited += glance,
            Err(_) => {}
        }
    }
    false
}
