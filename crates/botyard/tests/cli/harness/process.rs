//! A command that a test has started, and what it printed.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};
use std::thread::{self, JoinHandle};

#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process};

use super::json::Json;
use super::waiting::LONG_WAIT;

/// The exit code and the output of a command that has ended.
#[derive(Debug)]
pub struct CommandOutput {
    /// `None` if a signal killed it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl CommandOutput {
    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.code, Some(0), "{self:?}");
        self
    }

    /// The results of a command that must have succeeded and printed at least one.
    #[track_caller]
    pub fn json_lines(self) -> Vec<Json> {
        let output = self.succeeded();
        assert!(!output.stdout.is_empty(), "it printed no result: {output:?}");
        output.stdout.lines().map(Json::parse).collect()
    }

    /// The one result of a command that must have succeeded.
    #[track_caller]
    pub fn json(self) -> Json {
        let [result] = self.json_lines().try_into().unwrap();
        result
    }

    /// Checks that the command ended with `code`, said `message` and printed no result.
    #[track_caller]
    pub fn assert_failed(&self, code: i32, message: &str) {
        assert!(self.stderr.contains(message), "no `{message}` in {self:?}");
        assert_eq!(self.code, Some(code), "{self:?}");
        assert_eq!(self.stdout, "", "{self:?}");
    }
}

pub fn run_to_end(command: Command) -> CommandOutput {
    RunningCommand::new(command).finish()
}

/// A command in the background, which is killed if it is dropped unfinished.
///
/// Threads read its output as it comes, so it never blocks on a full pipe.
pub struct RunningCommand {
    pub child: Child,
    stdout: Option<JoinHandle<String>>,
    stderr_lines: Receiver<io::Result<String>>,
    stderr_so_far: String,
}

impl RunningCommand {
    pub fn new(mut command: Command) -> Self {
        let mut child = command.spawn().unwrap();
        let stdout = child.stdout.take().unwrap();
        let stdout = thread::spawn(move || io::read_to_string(stdout).unwrap());
        let mut stderr = BufReader::new(child.stderr.take().unwrap());
        let (sender, stderr_lines) = mpsc::channel();
        thread::spawn(move || {
            while let Some(line) = next_line(&mut stderr).transpose() {
                if sender.send(line).is_err() {
                    return;
                }
            }
        });
        Self { child, stdout: Some(stdout), stderr_lines, stderr_so_far: String::new() }
    }

    /// Reads stderr up to the line that holds `text`, and gives the rest of that line.
    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> String {
        while let Ok(line) = self.stderr_lines.recv_timeout(LONG_WAIT) {
            let line = line.unwrap();
            self.stderr_so_far += &line;
            if let Some((_, rest)) = line.split_once(text) {
                return rest.trim().to_owned();
            }
        }
        panic!("no `{text}` in:\n{}", self.stderr_so_far);
    }

    /// Waits until a server listens, and gives its address.
    #[track_caller]
    pub fn address(&mut self) -> String {
        self.wait_for("listening on ")
    }

    pub fn type_in(&mut self, text: &str) -> io::Result<()> {
        self.child.stdin.as_mut().unwrap().write_all(text.as_bytes())
    }

    pub fn close_stdin(&mut self) {
        self.child.stdin = None;
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn finish(mut self) -> CommandOutput {
        let mut stderr = std::mem::take(&mut self.stderr_so_far);
        for line in &self.stderr_lines {
            stderr += &line.unwrap();
        }
        let code = self.child.wait().unwrap().code();
        let stdout = self.stdout.take().unwrap().join().unwrap();
        CommandOutput { code, stdout, stderr }
    }
}

impl Drop for RunningCommand {
    fn drop(&mut self) {
        // Both fail only if it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The next line with its ending, or `None` at the end of the stream.
fn next_line(stream: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut line = String::new();
    let length = stream.read_line(&mut line)?;
    Ok(if length == 0 { None } else { Some(line) })
}
