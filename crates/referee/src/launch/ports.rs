//! The ports that a program is told to use.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};

use botyard_link::sandbox::{BOT_PORT, DISCOVERY_PORT, Opened};
use botyard_link::{Program, ReservedPort};
use tokio::net::TcpListener;

use crate::{ConnectMode, bot_variables};

/// A port for a program to listen on, which is kept for it until the match is over.
async fn port_for(program: &Program) -> io::Result<u16> {
    if program.sandbox.is_some() {
        return Ok(BOT_PORT);
    }
    let port = ReservedPort::find().await?;
    let number = port.number;
    tokio::task::spawn_local(async move {
        let _reserved = port;
        std::future::pending::<()>().await;
    });
    Ok(number)
}

/// Where a program is to listen and, if its game has it so, to register.
pub struct Ports {
    pub own: u16,
    pub discovery_address: Option<SocketAddr>,
    /// The listener at that address. For a sandboxed program it comes with the sandbox.
    pub discovery: Option<TcpListener>,
}

impl Ports {
    pub fn take_from_sandbox(&mut self, sandbox: Option<Opened>) {
        if let Some(sandbox) = sandbox
            && self.discovery_address.is_some()
        {
            self.discovery = Some(sandbox.discovery);
        }
    }
}

/// Finds the ports, and tells the program of them in its command and in `env`.
pub async fn with_ports(
    program: &Program,
    connect: ConnectMode,
    env: &mut Vec<(&str, String)>,
) -> io::Result<(Program, Ports)> {
    let mut ports =
        Ports { own: port_for(program).await?, discovery_address: None, discovery: None };
    env.push((bot_variables::PORT, ports.own.to_string()));
    let mut command = program.command.clone().with("port", ports.own);
    if let ConnectMode::Register(_) = connect {
        let mut address = SocketAddr::from((Ipv4Addr::LOCALHOST, DISCOVERY_PORT));
        if program.sandbox.is_none() {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
            address = listener.local_addr()?;
            ports.discovery = Some(listener);
        }
        ports.discovery_address = Some(address);
        env.push((bot_variables::DISCOVERY, address.to_string()));
        command = command.with("discovery_port", address.port());
    }
    Ok((Program { command, ..program.clone() }, ports))
}
