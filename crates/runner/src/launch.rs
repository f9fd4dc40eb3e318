//! Turning a bot into a connected seat.

use std::io;
use std::net::SocketAddr;
use std::rc::Rc;
use std::time::{Duration, Instant};

use botyard_bots::{BotKind, Protocol};
use botyard_core::replay::SeatNotes;
use botyard_core::settings::DurationSetting;
use botyard_core::text::clean_name;
use botyard_core::{ExitStatus, Fault, Setup, Status};
use botyard_link::http::{Client, Url};
use botyard_link::{Clock, Process, Program};
use botyard_referee::{Arrival, BotEnv, CheckMatch, ConnectMode, Game, Link, Seat};

use crate::MatchSpec;
use crate::ports::with_ports;
use crate::single_bot_lobby::SingleBotLobby;
use crate::spec::Purpose;

/// Fails only for this machine's own reasons. A bot that does not come up gets a broken link.
/// `program` is that of the bot's instance, if it has one.
pub async fn launch<G: Game>(
    spec: &MatchSpec,
    program: Option<&Program>,
    number: usize,
    setup: &Setup<G::Rules>,
) -> io::Result<Seat<G>> {
    let (bot, clock) = (&spec.bots[number], spec.clock());
    let env = BotEnv { seed: setup.seed.for_seat(number), settings: setup.settings.clone() };
    let startup = G::startup(&setup.settings);
    let label = bot.naming.fixed().unwrap_or_else(|| format!("seat {number}"));
    let registrations = Rc::default();
    let Launched { link, process, given_name, began } = match &bot.kind {
        BotKind::BuiltIn(level) => {
            Launched::new(Link::BuiltIn(G::built_in(*level, &env.settings, env.seed)), None)
        }
        BotKind::Script(script) => Launched::new(Link::Script(script.clone()), None),
        BotKind::Program(_, protocol) => {
            let program = program.expect("every program has an instance");
            let program =
                &Program { has_keyboard: spec.purpose == Purpose::Rerun, ..program.clone() };
            match (protocol, G::CONNECT_MODE) {
                (Protocol::Stdio, _) | (_, ConnectMode::Scripts) => {
                    let (mut process, lines) =
                        Process::start_on_stdio(program, &env.variables(), &label)?;
                    process.opened().await?;
                    Launched::new(Link::Stdio(lines), Some(process))
                }
                (_, ConnectMode::Serve(contact)) => {
                    launch_server(program, env.variables(), &label, contact).await?
                }
                (_, ConnectMode::Register) => {
                    let is_open = spec.purpose != Purpose::TurningAway;
                    let lobby = SingleBotLobby::new(is_open, Rc::clone(&registrations));
                    launch_caller(program, env.variables(), &label, lobby, (startup, clock)).await?
                }
            }
        }
        BotKind::Url(url, network) => match G::CONNECT_MODE {
            ConnectMode::Serve(contact) => {
                let client = Client::within(network.clone(), url.clone());
                Launched::new(Link::Native(contact(client)), None)
            }
            _ => return Err(io::Error::other("this game's bots have no URL")),
        },
    };
    let (bot, content_hash) = (bot.naming.spec.clone(), bot.content_hash.clone());
    let notes = SeatNotes { seat: number, bot, content_hash, ..SeatNotes::default() };
    let mut seat = Seat::new(link, notes, began + startup);
    (seat.process, seat.given_name, seat.seed) = (process, given_name, env.seed);
    seat.registrations = registrations;
    seat.is_on_trial = spec.purpose != Purpose::Match;
    seat.wants_drawings = spec.has_drawings;
    seat.label_log(&label);
    Ok(seat)
}

struct Launched<G: Game> {
    link: Link<G>,
    process: Option<Process>,
    given_name: Option<String>,
    /// When its own time began. Setting up a sandbox is not on its clock.
    began: Instant,
}

impl<G: Game> Launched<G> {
    fn new(link: Link<G>, process: Option<Process>) -> Self {
        Self { link, process, given_name: None, began: Instant::now() }
    }
}

/// The referee's first request waits for it to listen.
async fn launch_server<G: Game>(
    program: &Program,
    mut env: Vec<(&str, String)>,
    label: &str,
    contact: fn(Client) -> G::Contact,
) -> io::Result<Launched<G>> {
    let (program, ports) = with_ports::<G>(program, &mut env).await?;
    let mut process = Process::start(&program, &env, label)?;
    process.opened().await?;
    let client = Client::within(process.network.clone(), Url::on_this_machine(ports.own));
    Ok(Launched::new(Link::Native(contact(client)), Some(process)))
}

/// Each program registers at a lobby of its own, so none can take another's seat.
async fn launch_caller<G: Game>(
    program: &Program,
    mut env: Vec<(&str, String)>,
    label: &str,
    mut lobby: SingleBotLobby<G::Contact>,
    (startup, clock): (Duration, Clock),
) -> io::Result<Launched<G>> {
    let (program, mut ports) = with_ports::<G>(program, &mut env).await?;
    let mut process = Process::start(&program, &env, label)?;
    ports.take_from_sandbox(process.opened().await?);
    let (discovery, listener) = ports.discovery_address.zip(ports.discovery).expect("it registers");

    let began = Instant::now();
    lobby.network = process.network.clone();
    let lobby = Rc::new(lobby);
    let served = Rc::clone(&lobby);
    // It stays open for heartbeats until the match is over.
    tokio::task::spawn_local(async move { G::admit(listener, &*served).await });
    let outcome = tokio::select! {
        biased;
        arrival = clock.within(startup, lobby.arrival()) => arrival.ok_or_else(|| {
            let cause = not_registered::<G>(discovery, startup);
            Fault::new(Status::Timeout, cause).with_output(process.output_tail())
        }),
        () = lobby.turned_away() => {
            let _ = tokio::time::timeout(CheckMatch::GRACE, process.ended()).await;
            Err(Fault::new(Status::Invalid, "it was turned away"))
        }
        _ = process.ended() => Err(process.crash().await),
    };
    match outcome {
        Ok(Arrival { name, contact, .. }) => Ok(Launched {
            given_name: name.as_deref().and_then(clean_name),
            began,
            ..Launched::new(Link::Native(contact), Some(process))
        }),
        Err(fault) => {
            let fault = blame_for_not_registering(&lobby, fault)?;
            Ok(Launched::new(Link::Broken(fault), Some(process)))
        }
    }
}

/// Gives the bot's fault, or an error if this machine kept the bot from registering.
fn blame_for_not_registering<Contact>(
    lobby: &SingleBotLobby<Contact>,
    fault: Fault,
) -> io::Result<Fault> {
    if let Some(ExitStatus::MachineFailed(_)) = fault.exit_status {
        return Err(io::Error::other(fault.to_string()));
    }
    if let Some(error) = lobby.take_accept_error() {
        let message = format!("this machine cannot accept a connection: {error}");
        return Err(io::Error::new(error.kind(), message));
    }
    let Some(rejection) = lobby.last_rejection() else { return Ok(fault) };
    let cause = format!("its registration was refused: {}", rejection.reason);
    Ok(Fault::new(Status::Invalid, cause))
}

fn not_registered<G: Game>(discovery: SocketAddr, startup: Duration) -> String {
    let (variable, startup, game) = (BotEnv::DISCOVERY, DurationSetting(startup), G::INFO.name);
    format!(
        "it did not register at {discovery} ({variable}) within {startup}; \
         a bot with fixed ports can play with --sandbox, or under `botyard host {game}`"
    )
}
