//! Starting a program under a reaper, or in a sandbox under its init process.

use std::io;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command};
use std::sync::Arc;

use super::scheduler::ProcessTree;
use super::socket_broker::SocketBroker;
use super::{bubblewrap, sandbox_init};
use crate::unix::reaper;
use crate::{Network, Program};

/// Gives the command that runs a program, and the network in which the program can be reached.
///
/// The command ends all that the program has started when `socket` closes, and reports the
/// program's [`ExitStatus`](botyard_core::ExitStatus) there.
pub fn command(program: &Program, socket: UnixStream) -> io::Result<(Command, Network)> {
    if let Some(sandbox) = &program.sandbox {
        let (broker, inner_end) = SocketBroker::pair()?;
        let command = bubblewrap::command(program, sandbox, socket, inner_end)?;
        return Ok((command, Network::Sandbox(Arc::new(broker))));
    }
    Ok((reaper::command(program, socket)?, Network::Open))
}

/// The program's processes, once the result of [`command`] has been started as `child`.
pub fn process_tree(program: &Program, child: &Child) -> ProcessTree {
    match program.sandbox {
        Some(_) => ProcessTree::below_bubblewrap(child.id()),
        None => ProcessTree::below_reaper(child.id()),
    }
}

/// Never returns if this process was started as a reaper or as a sandbox's init process.
pub fn run_as_helper_if_asked() {
    reaper::run_as_helper_if_asked();
    sandbox_init::run_as_helper_if_asked();
}
