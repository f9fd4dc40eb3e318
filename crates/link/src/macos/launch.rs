//! Starting a program under a reaper.

use std::io;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command};

use super::scheduler::ProcessTree;
use crate::not_linux::refuse_sandbox;
use crate::unix::reaper;
use crate::{Network, Program};

/// Gives the command that runs a program, and the network in which the program can be reached.
pub fn command(program: &Program, socket: UnixStream) -> io::Result<(Command, Network)> {
    refuse_sandbox(program)?;
    Ok((reaper::command(program, socket)?, Network::Open))
}

/// The program's processes, once the result of [`command`] has been started as `child`.
pub fn process_tree(_program: &Program, child: &Child) -> ProcessTree {
    ProcessTree::below_reaper(child.id().cast_signed())
}
