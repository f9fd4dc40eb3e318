//! The one owner of a program that Botyard started.

use std::env;
use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter};
use std::os::unix::net::UnixStream;
use std::process::{Child, Stdio};
use std::time::Duration;

use botyard_core::draw::is_drawing;
use botyard_core::replay::LogEntry;
use botyard_core::text::{printable, without_colours};
use botyard_core::{ExitStatus, Fault, Status};
use rustix::fs::{Mode, fchmod};
use rustix::process::{Pid, Signal, kill_process};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::unix::pipe;

use crate::pauser::Pauser;
use crate::piped_log::PipedLog;
use crate::platform::{self, Opened, ProcessTree};
use crate::{Clock, CommandLine, Lines, Network, Program, Starved, Timer, stop_signals};

/// How long [`Process::stop`] waits for the reaper to kill a program and its descendants.
const KILL_TIMEOUT: Duration = Duration::from_secs(1);

/// A running program. Dropping it ends the program and everything that the program started.
pub struct Process {
    command: CommandLine,
    log: PipedLog,
    /// The network in which the program can be reached.
    pub network: Network,
    tree: ProcessTree,
    /// Only a program in a sandbox can be paused.
    pauser: Option<Pauser>,
    /// The socket to the reaper. Closing it ends the program, so it is dropped before `_reaper`,
    /// which waits for that.
    socket: tokio::net::UnixStream,
    /// What has come from the socket so far: in the end, the exit status as JSON.
    exit_report: Vec<u8>,
    _reaper: Reaper,
}

/// Botyard's direct child, which looks after the program. Dropping it waits for its end.
struct Reaper(Child);

impl Drop for Reaper {
    fn drop(&mut self) {
        // Both fail only if the reaper is gone. The signal undoes a stop, which would block this.
        let _ = kill_process(Pid::from_child(&self.0), Signal::CONT);
        let _ = self.0.wait();
    }
}

/// The standard streams that a program starts with.
struct Streams {
    stdin: Stdio,
    stdout: Stdio,
    stderr: Stdio,
}

/// A sandbox ended before its program could start.
#[derive(Debug, thiserror::Error)]
#[error("the sandbox failed: {0}")]
struct SandboxFailed(Fault);

impl Process {
    /// Starts a program whose stdout and stderr are both its log. `label` marks its echoed lines.
    pub fn start(program: &Program, env: &[(&str, String)], label: &str) -> io::Result<Self> {
        let (log_reader, log_writer) = stream_pipe()?;
        let streams = Streams {
            stdin: if program.has_keyboard { Stdio::inherit() } else { Stdio::null() },
            stdout: log_writer.try_clone()?.into(),
            stderr: log_writer.into(),
        };
        // Python would hold its prints back, and they would be filed under the wrong step.
        let env = [env, &[("PYTHONUNBUFFERED", "1".to_owned())]].concat();
        let log = PipedLog::follow(log_reader, label)?;
        Self::spawn(program, &env, streams, log)
    }

    /// Starts a program that talks on stdin and stdout. Its stderr is its log.
    pub fn start_on_stdio(
        program: &Program,
        env: &[(&str, String)],
        label: &str,
    ) -> io::Result<(Self, Lines)> {
        let (stdin, requests) = stream_pipe()?;
        let (replies, stdout) = stream_pipe()?;
        let (log_reader, stderr) = stream_pipe()?;
        let lines = Lines::new(
            pipe::Sender::from_owned_fd(requests.into())?,
            pipe::Receiver::from_owned_fd(replies.into())?,
        );
        let streams = Streams { stdin: stdin.into(), stdout: stdout.into(), stderr: stderr.into() };
        let log = PipedLog::follow(log_reader, label)?;
        let process = Self::spawn(program, env, streams, log)?;
        Ok((process, lines))
    }

    fn spawn(
        program: &Program,
        env: &[(&str, String)],
        streams: Streams,
        log: PipedLog,
    ) -> io::Result<Self> {
        let (our_end, reapers_end) = UnixStream::pair()?;
        our_end.set_nonblocking(true)?;
        let socket = tokio::net::UnixStream::from_std(our_end)?;

        let (mut command, network) = platform::command(program, reapers_end)?;
        command.env("PYTHONHASHSEED", python_hash_seed(program));
        command.envs(env.iter().cloned());
        command.stdin(streams.stdin).stdout(streams.stdout).stderr(streams.stderr);
        let reaper = Reaper(command.spawn()?);
        let pauser = match &network {
            Network::Sandbox(broker) => Some(Pauser::start(broker.clone())),
            _ => None,
        };
        Ok(Self {
            command: program.command.clone(),
            log,
            network,
            tree: platform::process_tree(program, &reaper.0),
            pauser,
            socket,
            exit_report: Vec::new(),
            _reaper: reaper,
        })
    }

    /// Waits until the program's sandbox is set up, if it has one. Call it only once. An error is
    /// this machine's fault.
    pub async fn wait_for_sandbox(&mut self) -> io::Result<Option<Opened>> {
        let Network::Sandbox(broker) = &self.network else { return Ok(None) };
        match broker.opened().await {
            Ok(sandbox) => Ok(Some(sandbox)),
            Err(error) if error.kind() == io::ErrorKind::ConnectionRefused => {
                let fault = self.wait_for_crash().await;
                Err(io::Error::other(SandboxFailed(fault)))
            }
            Err(error) => Err(error),
        }
    }

    /// A timer that counts the program's own time.
    pub fn timer(&self, clock: Clock) -> Timer {
        Timer::of_tree(clock, self.tree)
    }

    /// Pauses a sandboxed program, unless it is resumed within [`crate::PAUSE_DELAY`].
    pub fn pause_soon(&self) {
        if let Some(pauser) = &self.pauser {
            pauser.pause_soon();
        }
    }

    /// Waits until the program runs again, if it has been paused.
    pub async fn resume(&self) {
        if let Some(pauser) = &self.pauser {
            pauser.resume().await;
        }
    }

    /// Whether the program runs in a sandbox, where it is paused between its turns.
    pub fn is_sandboxed(&self) -> bool {
        self.pauser.is_some()
    }

    /// Files what the program prints from now on under this input.
    pub fn file_log_under(&self, input: u32) {
        self.log.file_under(input);
    }

    /// Changes the label that marks the program's echoed lines.
    pub fn label_log(&self, label: &str) {
        self.log.set_label(label);
    }

    /// Adds lines to the log as if the program had printed them.
    pub fn add_to_log(&self, lines: &str) {
        self.log.write(lines.as_bytes());
    }

    /// Gives the log's complete entries, apart from the first `known` ones.
    pub fn log_after(&self, known: usize) -> Vec<LogEntry> {
        self.log.entries_after(known)
    }

    /// Gives what the program has printed since the log's last complete entry.
    pub fn open_log_entry(&self) -> String {
        self.log.open_entry()
    }

    /// Hands over the log's entries, and starts an empty log.
    pub fn take_log(&self) -> Vec<LogEntry> {
        self.log.take_entries()
    }

    /// Waits until the program and all that it started have ended. Can be cancelled and repeated.
    pub async fn ended(&mut self) -> ExitStatus {
        let exit_status = self.read_exit_report().await;
        stop_signals::note_end(&exit_status);
        exit_status
    }

    async fn read_exit_report(&mut self) -> ExitStatus {
        while let Ok(1..) = self.socket.read_buf(&mut self.exit_report).await {}
        // A sandbox's init process sends a line end before it starts the program.
        if self.exit_report.is_empty() && matches!(self.network, Network::Sandbox(_)) {
            return ExitStatus::MachineFailed("bubblewrap could not make the sandbox".to_owned());
        }
        serde_json::from_slice(&self.exit_report).unwrap_or(ExitStatus::Lost)
    }

    /// Gives how the program has ended, unless it uses up `limit` of its own time first.
    pub async fn ended_within(&mut self, limit: Duration) -> Result<Option<ExitStatus>, Starved> {
        self.resume().await;
        self.timer(Clock::Running).within(limit, self.ended()).await
    }

    /// Waits like [`Self::ended`], and describes the end as a fault of the bot's, with its command,
    /// its exit status and its output.
    pub async fn wait_for_crash(&mut self) -> Fault {
        let exit_status = self.ended().await;
        let status = match exit_status {
            ExitStatus::NotStarted(_) => Status::Invalid,
            ExitStatus::OverBudget(_) => Status::OverBudget,
            _ => Status::Crashed,
        };
        let cause = format!("`{}` {exit_status}", printable(&self.command.to_string()));
        Fault { status, cause, exit_status: Some(exit_status), output: self.output_tail() }
    }

    /// Gives the last few kilobytes that the program printed, without its drawings and colours.
    pub fn output_tail(&self) -> String {
        let tail = self.log.tail();
        let lines = Vec::from_iter(tail.lines().filter(|line| !is_drawing(line)));
        without_colours(lines.join("\n").trim_end()).into_owned()
    }

    /// Gives the program `grace` to end by itself, and then ends it. Hands over its log, and how it
    /// ended if it did so by itself.
    pub async fn stop(mut self, grace: Duration) -> (Vec<LogEntry>, Option<ExitStatus>) {
        let exit_status = self.ended_within(grace).await.ok().flatten();
        if exit_status.is_none() {
            // Waiting here spares other seats a blocking drop, which still covers any failure.
            let _ = self.socket.shutdown().await;
            let _ = tokio::time::timeout(KILL_TIMEOUT, self.read_exit_report()).await;
        }
        (self.log.take_entries(), exit_status)
    }
}

/// Python orders a set of strings by chance, so that equal seeds would play differently. Outside a
/// sandbox, the user's own choice holds.
fn python_hash_seed(program: &Program) -> OsString {
    match env::var_os("PYTHONHASHSEED") {
        Some(chosen) if program.sandbox.is_none() => chosen,
        _ => "0".into(),
    }
}

/// Makes a pipe that a sandbox's own user can open again by name, as `/dev/stdin` or `/dev/stderr`.
/// Nobody else gains by that, as only a process's owner can reach its descriptors.
fn stream_pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let (reader, writer) = io::pipe()?;
    // Systems whose pipes have no mode need none.
    let _ = fchmod(&reader, Mode::from_raw_mode(0o666));
    Ok((reader, writer))
}
