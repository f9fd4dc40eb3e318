//! Starting a program under a reaper, or in a sandbox under its init process.

use std::ffi::OsString;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Child, Command};
use std::sync::Arc;
use std::{env, io};

use super::scheduler::ProcessTree;
use super::socket_broker::SocketBroker;
use super::{bubblewrap, reaper, sandbox_init};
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
    let mut command = reaper::command(program.command.words(), socket);
    command.current_dir(&program.folder);
    if let Some(libraries) = &program.python_libraries {
        command.env("PYTHONPATH", python_path_with(libraries)?);
    }
    Ok((command, Network::Open))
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

/// Gives the user's `PYTHONPATH` with `libraries` in front.
fn python_path_with(libraries: &Path) -> io::Result<OsString> {
    let mut folders = vec![libraries.to_owned()];
    if let Some(users_path) = env::var_os("PYTHONPATH") {
        folders.extend(env::split_paths(&users_path));
    }
    env::join_paths(folders).map_err(io::Error::other)
}
