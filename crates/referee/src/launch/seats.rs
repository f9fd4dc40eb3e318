//! Starting one bot, and connecting it to a seat.

use std::io;
use std::net::SocketAddr;
use std::rc::Rc;
use std::time::Duration;

use botyard_bots::{Bot, BotKind, Protocol};
use botyard_core::replay::SeatNotes;
use botyard_core::settings::DurationSetting;
use botyard_core::text::clean_name;
use botyard_core::{ExitStatus, Fault, Status};
use botyard_link::http::{Client, Url};
use botyard_link::{Precision, Process, Program, Starved, Timed};

use super::ports::with_ports;
use super::single_bot_lobby::SingleBotLobby;
use crate::check::CheckMatch;
use crate::{
    Callers, ConnectMode, Link, MatchSpec, Purpose, Registration, Seat, SeatConfig, ServeLobby,
    bot_variables,
};

/// How this machine can fail to start a bot.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error(transparent)]
    System(#[from] io::Error),
    #[error(transparent)]
    Starved(#[from] Starved),
}

/// The start of one bot.
struct BotStart<'a> {
    spec: &'a MatchSpec,
    config: SeatConfig,
    notes: SeatNotes,
    /// The variables that a program gets.
    env: Vec<(&'static str, String)>,
    /// The mark on the lines of its log that are echoed.
    label: &'a str,
}

/// Starts a bot for the seat `number`. `program` is that of the bot's instance, if it has one.
/// A bot that does not come up gets a broken link.
pub async fn launch(
    spec: &MatchSpec,
    bot: &Bot,
    program: Option<&Program>,
    number: usize,
) -> Result<Seat, StartError> {
    let seed = spec.seed.for_seat(number);
    let label = bot.naming.fixed().unwrap_or_else(|| format!("seat {number}"));
    let notes = SeatNotes {
        seat: number,
        bot: bot.naming.spec.clone(),
        content_hash: bot.content_hash.clone(),
        ..SeatNotes::default()
    };
    let start =
        BotStart { spec, config: spec.seat_config(), notes, env: Vec::new(), label: &label };
    let mut seat = match &bot.kind {
        BotKind::BuiltIn(level) => start.seat(Link::BuiltIn(*level), None),
        BotKind::Script(script) => start.seat(Link::Script(script.clone()), None),
        BotKind::Url(url, network) => {
            let client = Client::within(network.clone(), url.clone());
            start.seat(Link::Network(Box::new(client)), None)
        }
        BotKind::Program(_, protocol) => {
            let mut program = program.expect("every program has an instance").clone();
            program.has_keyboard = matches!(spec.purpose, Purpose::DebuggedMatch | Purpose::Rerun);
            let env = bot_variables::variables(seed, &spec.settings);
            BotStart { env, ..start }.start_program(&program, *protocol).await?
        }
    };
    seat.seed = seed;
    seat.label_log(&label);
    Ok(seat)
}

impl BotStart<'_> {
    /// The bot's own time begins here, so setting up a sandbox is not on its clock.
    fn seat(self, link: Link, process: Option<Process>) -> Seat {
        let seat = Seat::new(link, self.notes, self.config);
        match process {
            Some(process) => seat.with_process(process),
            None => seat,
        }
    }

    async fn start_program(
        self,
        program: &Program,
        protocol: Protocol,
    ) -> Result<Seat, StartError> {
        match (protocol, self.config.wire.connect) {
            (Protocol::Native, ConnectMode::Http) => self.start_server(program).await,
            (Protocol::Native, ConnectMode::Register(serve_lobby)) => {
                self.start_and_await_registration(program, serve_lobby).await
            }
            _ => self.start_on_stdio(program).await,
        }
    }

    async fn start_on_stdio(self, program: &Program) -> Result<Seat, StartError> {
        let (mut process, lines) = Process::start_on_stdio(program, &self.env, self.label)?;
        process.wait_for_sandbox().await?;
        Ok(self.seat(Link::Stdio(lines), Some(process)))
    }

    /// Starts an HTTP server. The seat's first request waits for it to listen.
    async fn start_server(mut self, program: &Program) -> Result<Seat, StartError> {
        let (program, ports) = with_ports(program, ConnectMode::Http, &mut self.env).await?;
        let mut process = Process::start(&program, &self.env, self.label)?;
        process.wait_for_sandbox().await?;
        let client = Client::within(process.network.clone(), Url::on_this_machine(ports.own));
        Ok(self.seat(Link::Network(Box::new(client)), Some(process)))
    }

    /// Each program registers at a lobby of its own, so none can take another's seat.
    async fn start_and_await_registration(
        mut self,
        program: &Program,
        serve_lobby: ServeLobby,
    ) -> Result<Seat, StartError> {
        let connect = self.config.wire.connect;
        let (program, mut ports) = with_ports(program, connect, &mut self.env).await?;
        let mut process = Process::start(&program, &self.env, self.label)?;
        ports.take_from_sandbox(process.wait_for_sandbox().await?);
        let address = ports.discovery_address.expect("a bot that registers is told where");
        let listener = ports.discovery.expect("a bot that registers has a listener");
        let callers = Callers::Direct(listener);

        let is_open = self.spec.purpose != Purpose::RefusedRegistration;
        let lobby = Rc::new(SingleBotLobby::new(is_open, process.network.clone()));
        let served = Rc::clone(&lobby);
        // The lobby stays open for heartbeats until the match is over.
        tokio::task::spawn_local(async move { serve_lobby(callers, &*served).await });

        let (registration, took) = self.await_registration(&lobby, &mut process, address).await?;
        let mut seat = match registration {
            Ok(Registration { name, transport, .. }) => {
                let mut seat = self.seat(Link::Network(transport), Some(process));
                seat.given_name = name.as_deref().and_then(clean_name);
                seat
            }
            Err(fault) => {
                let fault = explain_missing_registration(&lobby, fault)?;
                self.seat(Link::Broken(fault), Some(process))
            }
        };
        seat.startup_used = took;
        seat.registrations = Rc::clone(&lobby.registrations);
        Ok(seat)
    }

    /// Gives the registration or why there is none, and how much of the bot's own time that took.
    async fn await_registration(
        &self,
        lobby: &SingleBotLobby,
        process: &mut Process,
        address: SocketAddr,
    ) -> Result<(Result<Registration, Fault>, Duration), Starved> {
        let mut timer = process.timer(self.config.clock);
        let waiting = async {
            tokio::select! {
                biased;
                registration = lobby.registration() => Ok(registration),
                () = lobby.refused() => {
                    // A check wants to see whether the bot exits by itself.
                    let _ = process.ended_within(CheckMatch::GRACE).await;
                    Err(Fault::new(Status::Invalid, "it was turned away"))
                }
                _ = process.ended() => Err(process.wait_for_crash().await),
            }
        };
        let startup = self.config.limits.startup;
        let Timed { output, took } = timer.time(startup, Precision::Rough, waiting).await?;
        let registration = output.unwrap_or_else(|| {
            let cause = self.describe_no_registration(address, process.is_sandboxed());
            let fault = Fault::new(Status::Timeout, cause);
            Err(fault.with_output(process.output_tail()))
        });
        Ok((registration, took))
    }

    fn describe_no_registration(&self, address: SocketAddr, is_sandboxed: bool) -> String {
        let variable = bot_variables::DISCOVERY;
        let startup = DurationSetting(self.config.limits.startup);
        let cause = format!("it did not register at {address} ({variable}) within {startup}");
        if is_sandboxed {
            return cause;
        }
        let host = format!("`botyard host {}`", self.spec.game.info.name);
        format!("{cause}; a bot with fixed ports can play with --sandbox, or under {host}")
    }
}

/// Gives the bot's fault, or an error if this machine kept the bot from registering.
fn explain_missing_registration(lobby: &SingleBotLobby, fault: Fault) -> io::Result<Fault> {
    if let Some(ExitStatus::MachineFailed(_)) = fault.exit_status {
        return Err(io::Error::other(fault.to_string()));
    }
    if let Some(error) = lobby.take_accept_error() {
        let message = format!("this machine cannot accept a connection: {error}");
        return Err(io::Error::new(error.kind(), message));
    }
    let Some(rejection) = &lobby.registrations.borrow().last_rejection else { return Ok(fault) };
    let cause = format!("its registration was refused: {}", rejection.reason);
    Ok(Fault::new(Status::Invalid, cause))
}
