//! The one owner of a program that Botyard started.

use std::io;
use std::process::Stdio;
use std::time::Duration;

use botyard_core::draw::is_drawing;
use botyard_core::replay::LogEntry;
use botyard_core::text::{printable, without_colours};
use botyard_core::{ExitStatus, Fault, Status};

use crate::pauser::Pauser;
use crate::piped_log::PipedLog;
use crate::platform::{self, Child, LogPipe, Opened};
use crate::program::Streams;
use crate::{Clock, CommandLine, Lines, Network, Program, Starved, Timer, stop_signals};

/// How long [`Process::stop`] waits for a program and its descendants to be killed.
const KILL_TIMEOUT: Duration = Duration::from_secs(1);

/// A running program. Dropping it ends the program and everything that the program started.
pub struct Process {
    command: CommandLine,
    log: PipedLog,
    /// The network in which the program can be reached.
    pub network: Network,
    /// Only a program in a sandbox can be paused.
    pauser: Option<Pauser>,
    child: Child,
}

/// A sandbox ended before its program could start.
#[derive(Debug, thiserror::Error)]
#[error("the sandbox failed: {0}")]
struct SandboxFailed(Fault);

impl Process {
    /// Starts a program whose stdout and stderr are both its log. `label` marks its echoed lines.
    pub fn start(program: &Program, env: &[(&str, String)], label: &str) -> io::Result<Self> {
        let (log_pipe, log_writer) = LogPipe::open()?;
        let streams = Streams {
            stdin: if program.has_keyboard { Stdio::inherit() } else { Stdio::null() },
            stdout: log_writer.try_clone()?.into(),
            stderr: log_writer.into(),
        };
        // Python would hold its prints back, and they would be filed under the wrong step.
        let env = [env, &[("PYTHONUNBUFFERED", "1".to_owned())]].concat();
        let log = PipedLog::follow(log_pipe, label);
        Self::spawn(program, &env, streams, log)
    }

    /// Starts a program that talks on stdin and stdout. Its stderr is its log.
    pub fn start_on_stdio(
        program: &Program,
        env: &[(&str, String)],
        label: &str,
    ) -> io::Result<(Self, Lines)> {
        let (requests, stdin) = platform::request_pipe()?;
        let (replies, stdout) = platform::reply_pipe()?;
        let (log_pipe, stderr) = LogPipe::open()?;
        let streams = Streams { stdin: stdin.into(), stdout: stdout.into(), stderr: stderr.into() };
        let log = PipedLog::follow(log_pipe, label);
        let process = Self::spawn(program, env, streams, log)?;
        Ok((process, Lines::new(requests, replies)))
    }

    fn spawn(
        program: &Program,
        env: &[(&str, String)],
        streams: Streams,
        log: PipedLog,
    ) -> io::Result<Self> {
        let mut variables = Vec::new();
        variables.extend(program.python_variables()?);
        variables.extend(env.iter().map(|(name, value)| (*name, value.into())));
        let (child, network) = Child::spawn(program, &variables, streams)?;
        let pauser = match &network {
            Network::Sandbox(broker) => Some(Pauser::start(broker.clone())),
            _ => None,
        };
        Ok(Self { command: program.command.clone(), log, network, pauser, child })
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
        Timer::of_tree(clock, self.child.tree())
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
        let exit_status = self.child.ended().await;
        stop_signals::note_end(&exit_status);
        exit_status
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
            let _ = tokio::time::timeout(KILL_TIMEOUT, self.child.kill()).await;
        }
        (self.log.take_entries(), exit_status)
    }
}
