//! The one owner of a program that Botyard started.

use std::io::{self, PipeReader, PipeWriter};
use std::os::unix::net::UnixStream;
use std::process::{Child, Stdio};
use std::time::Duration;

use botyard_core::draw::is_drawing;
use botyard_core::replay::LogEntry;
use botyard_core::text::{printable, without_colours};
use botyard_core::{Fault, Status};
use rustix::fs::{Mode, fchmod};
use rustix::process::{Pid, Signal, kill_process};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::unix::pipe;

use crate::log::PipedLog;
use crate::platform::{self, Opened};
use crate::{CommandLine, ExitStatus, Lines, Network, Program};

/// Dropping it ends the program and everything that the program started.
pub struct Process {
    command: CommandLine,
    log: PipedLog,
    pub network: Network,
    /// Before `_keeper`, whose drop waits for what closing this sets off.
    socket: tokio::net::UnixStream,
    report: Vec<u8>,
    _reaper: Reaper,
}

struct Reaper(Child);

impl Drop for Reaper {
    fn drop(&mut self) {
        // Both fail only if the keeper is gone. The signal undoes a stop, which would block this.
        let _ = kill_process(Pid::from_child(&self.0), Signal::CONT);
        let _ = self.0.wait();
    }
}

impl Process {
    /// Starts a program whose stdout and stderr are both its log. `label` marks its echoed lines.
    pub fn start(program: &Program, env: &[(&str, String)], label: &str) -> io::Result<Self> {
        let (output, log_input) = stream_pipe()?;
        let stdin = if program.has_keyboard { Stdio::inherit() } else { Stdio::null() };
        let streams = [stdin, log_input.try_clone()?.into(), log_input.into()];
        // Python would hold its prints back, and they would be filed under the wrong step.
        let env = [env, &[("PYTHONUNBUFFERED", "1".to_owned())]].concat();
        Self::spawn(program, &env, streams, PipedLog::follow(output, label)?)
    }

    /// Starts a program that talks on stdin and stdout. Its stderr is its log.
    pub fn start_on_stdio(
        program: &Program,
        env: &[(&str, String)],
        label: &str,
    ) -> io::Result<(Self, Lines)> {
        let (stdin, requests) = stream_pipe()?;
        let (replies, stdout) = stream_pipe()?;
        let (output, stderr) = stream_pipe()?;
        let lines = Lines::new(
            pipe::Sender::from_owned_fd(requests.into())?,
            pipe::Receiver::from_owned_fd(replies.into())?,
        );
        let streams = [stdin.into(), stdout.into(), stderr.into()];
        Ok((Self::spawn(program, env, streams, PipedLog::follow(output, label)?)?, lines))
    }

    fn spawn(
        program: &Program,
        env: &[(&str, String)],
        [stdin, stdout, stderr]: [Stdio; 3],
        log: PipedLog,
    ) -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_nonblocking(true)?;
        let socket = tokio::net::UnixStream::from_std(ours)?;
        let (mut command, network) = platform::command(program, theirs)?;
        // Python orders a set of strings by chance, so that equal seeds would play differently.
        let hash_seed = std::env::var_os("PYTHONHASHSEED").filter(|_| program.sandbox.is_none());
        command.env("PYTHONHASHSEED", hash_seed.unwrap_or_else(|| "0".into()));
        let reaper =
            command.envs(env.iter().cloned()).stdin(stdin).stdout(stdout).stderr(stderr).spawn()?;
        let command = program.command.clone();
        Ok(Self { command, log, network, socket, report: Vec::new(), _reaper: Reaper(reaper) })
    }

    /// Waits, once, until its sandbox stands, if it has one. An error is this machine's fault.
    pub async fn opened(&mut self) -> io::Result<Option<Opened>> {
        let Network::Sandbox(broker) = self.network.clone() else { return Ok(None) };
        match broker.opened().await {
            Err(error) if error.kind() == io::ErrorKind::ConnectionRefused => {
                Err(io::Error::other(format!("the sandbox failed: {}", self.crash().await)))
            }
            outcome => outcome.map(Some),
        }
    }

    /// Files what the program prints from now on under this input.
    pub fn file_log_under(&self, input: u32) {
        self.log.file_under(input);
    }

    pub fn label_log(&self, label: &str) {
        self.log.label(label);
    }

    /// As if the program had printed them.
    pub fn add_to_log(&self, lines: &str) {
        self.log.write(lines.as_bytes());
    }

    pub fn log_after(&self, known: usize) -> Vec<LogEntry> {
        self.log.entries_after(known)
    }

    pub fn take_log(&self) -> Vec<LogEntry> {
        self.log.take_entries()
    }

    /// Waits until the program and all that it started have ended. Can be cancelled and repeated.
    pub async fn ended(&mut self) -> ExitStatus {
        while let Ok(1..) = self.socket.read_buf(&mut self.report).await {}
        // A warden reports a line end before it starts the program.
        if self.report.is_empty() && matches!(self.network, Network::Sandbox(_)) {
            return ExitStatus::MachineFailed("bubblewrap could not make the sandbox".to_owned());
        }
        serde_json::from_slice(&self.report).unwrap_or(ExitStatus::Lost)
    }

    /// Waits like [`Self::ended`], and blames the bot: its command, its status and its output.
    pub async fn crash(&mut self) -> Fault {
        let exit_status = self.ended().await;
        let status = match exit_status {
            ExitStatus::NotStarted(_) => Status::Invalid,
            ExitStatus::OverBudget(_) => Status::OverBudget,
            _ => Status::Crashed,
        };
        let cause = format!("`{}` {exit_status}", printable(&self.command.to_string()));
        Fault { status, cause, exit_status: Some(exit_status), output: self.output_tail() }
    }

    /// The last few kilobytes that the program printed, without its drawings and colours.
    pub fn output_tail(&self) -> String {
        let tail = self.log.tail();
        let lines = Vec::from_iter(tail.lines().filter(|line| !is_drawing(line)));
        without_colours(lines.join("\n").trim_end()).into_owned()
    }

    /// Gives the program `grace` to end by itself, and then ends it. Hands over its log, and how it
    /// ended if it did so by itself.
    pub async fn stop(mut self, grace: Duration) -> (Vec<LogEntry>, Option<ExitStatus>) {
        const SWEEP: Duration = Duration::from_secs(1);
        let exit_status = tokio::time::timeout(grace, self.ended()).await.ok();
        if exit_status.is_none() {
            // Waiting here spares other seats a blocking drop, which still covers any failure.
            let _ = self.socket.shutdown().await;
            let _ = tokio::time::timeout(SWEEP, self.ended()).await;
        }
        (self.log.take_entries(), exit_status)
    }
}

/// A pipe that a sandbox's own user can open again by name, as `/dev/stdin` or `/dev/stderr`.
/// Nobody else gains by that, as only a process's owner can reach its descriptors.
fn stream_pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let (reader, writer) = io::pipe()?;
    // Systems whose pipes have no mode need none.
    let _ = fchmod(&reader, Mode::from_raw_mode(0o666));
    Ok((reader, writer))
}
