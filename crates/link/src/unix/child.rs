//! A running program, as Botyard sees it through its reaper.

use std::ffi::OsString;
use std::os::unix::net::UnixStream;
use std::{io, process};

use botyard_core::ExitStatus;
use rustix::process::{Pid, Signal, kill_process};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::platform::{self, ProcessTree};
use crate::program::Streams;
use crate::{Network, Program};

/// A program and all that it starts. Dropping it ends them.
pub struct Child {
    tree: ProcessTree,
    is_sandboxed: bool,
    /// The socket to the reaper. Closing it ends the program, so it is dropped before `_reaper`,
    /// which waits for that.
    socket: tokio::net::UnixStream,
    /// What has come from the socket so far: in the end, the exit status as JSON.
    exit_report: Vec<u8>,
    _reaper: Reaper,
}

/// Botyard's direct child, which looks after the program. Dropping it waits for its end.
struct Reaper(process::Child);

impl Drop for Reaper {
    fn drop(&mut self) {
        // Both fail only if the reaper is gone. The signal undoes a stop, which would block this.
        let _ = kill_process(Pid::from_child(&self.0), Signal::CONT);
        let _ = self.0.wait();
    }
}

impl Child {
    /// Starts a program, and gives the network in which it can be reached. An error is this
    /// machine's. What is wrong with the program shows in how it ends.
    pub fn spawn(
        program: &Program,
        variables: &[(&str, OsString)],
        streams: Streams,
    ) -> io::Result<(Self, Network)> {
        let (our_end, reapers_end) = UnixStream::pair()?;
        our_end.set_nonblocking(true)?;
        let socket = tokio::net::UnixStream::from_std(our_end)?;

        let (mut command, network) = platform::command(program, reapers_end)?;
        command.envs(variables.iter().cloned());
        command.stdin(streams.stdin).stdout(streams.stdout).stderr(streams.stderr);
        let reaper = Reaper(command.spawn()?);
        let child = Self {
            tree: platform::process_tree(program, &reaper.0),
            is_sandboxed: program.sandbox.is_some(),
            socket,
            exit_report: Vec::new(),
            _reaper: reaper,
        };
        Ok((child, network))
    }

    pub fn tree(&self) -> ProcessTree {
        self.tree.clone()
    }

    /// Waits until the program and all that it started have ended. Can be cancelled and repeated.
    pub async fn ended(&mut self) -> ExitStatus {
        while let Ok(1..) = self.socket.read_buf(&mut self.exit_report).await {}
        // A sandbox's init process sends a line end before it starts the program.
        if self.exit_report.is_empty() && self.is_sandboxed {
            return ExitStatus::MachineFailed("bubblewrap could not make the sandbox".to_owned());
        }
        serde_json::from_slice(&self.exit_report).unwrap_or(ExitStatus::Lost)
    }

    /// Ends the program and all that it started, and waits for that.
    pub async fn kill(&mut self) {
        // This fails only if the reaper is gone.
        let _ = self.socket.shutdown().await;
        self.ended().await;
    }
}
