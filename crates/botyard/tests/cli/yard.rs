//! A scratch folder in which to run `botyard`.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;

pub const BOTYARD: &str = env!("CARGO_BIN_EXE_botyard");

pub struct Yard(TempDir);

#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Yard {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("bötyard test ").tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap()).into_owned()
    }

    /// `line` is split into shell words. `botyard` and the test bots are on its PATH.
    pub fn command(&self, line: &str) -> Command {
        let binaries = Path::new(BOTYARD).parent().unwrap();
        let examples = binaries.join("examples");
        assert!(examples.is_dir(), "the test bots are missing: run `cargo build --examples`");
        let path = std::env::var("PATH").unwrap();
        let words = shell_words::split(line).unwrap();
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(self.0.path());
        command.env("PATH", format!("{}:{}:{path}", binaries.display(), examples.display()));
        command.env("XDG_CACHE_HOME", self.path(".cache"));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn start(&self, line: &str) -> Running {
        Running::new(self.command(line))
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        self.start(&format!("botyard {arguments}")).finish()
    }

    /// The one result of a command that must succeed.
    pub fn json(&self, arguments: &str) -> Value {
        let [result] = self.json_lines(arguments).try_into().unwrap();
        result
    }

    pub fn json_lines(&self, arguments: &str) -> Vec<Value> {
        self.run(&format!("{arguments} --json")).json_lines()
    }

    /// Runs a command that must fail with `code`, say `message` and print no result.
    #[track_caller]
    pub fn assert_fails(&self, arguments: &str, code: i32, message: &str) {
        let outcome = self.run(arguments);
        assert_contains(&outcome.stderr, message);
        assert_eq!((outcome.code, &*outcome.stdout), (Some(code), ""), "{arguments}");
    }
}

impl Outcome {
    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.code, Some(0), "{self:?}");
        self
    }

    #[track_caller]
    pub fn json_lines(self) -> Vec<Value> {
        self.succeeded().stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// Killed if it is dropped unfinished.
pub struct Running {
    pub child: Child,
    stderr: Box<dyn BufRead + Send>,
    rest_of_stderr: Option<thread::JoinHandle<String>>,
    stderr_so_far: String,
    stdout: Option<thread::JoinHandle<String>>,
}

impl Running {
    pub fn new(mut command: Command) -> Self {
        let mut child = command.spawn().unwrap();
        let (stdout, stderr) = (child.stdout.take().unwrap(), child.stderr.take().unwrap());
        let stdout = Some(thread::spawn(move || std::io::read_to_string(stdout).unwrap()));
        Self {
            child,
            stderr: Box::new(BufReader::new(stderr)),
            rest_of_stderr: None,
            stderr_so_far: String::new(),
            stdout,
        }
    }

    /// Reads stderr up to the line that holds `text`, and gives the rest of that line.
    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> String {
        loop {
            let mut line = String::new();
            self.stderr.read_line(&mut line).unwrap();
            assert!(!line.is_empty(), "no `{text}` in:\n{}", self.stderr_so_far);
            self.stderr_so_far += &line;
            if let Some((_, rest)) = line.split_once(text) {
                return rest.trim().to_owned();
            }
        }
    }

    pub fn address(&mut self) -> String {
        self.wait_for("listening on ")
    }

    /// For a server, which would block on its log once the pipe is full.
    pub fn keep_reading(&mut self) {
        let mut stderr = std::mem::replace(&mut self.stderr, Box::new(std::io::empty()));
        self.rest_of_stderr =
            Some(thread::spawn(move || std::io::read_to_string(&mut stderr).unwrap()));
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn finish(mut self) -> Outcome {
        let mut stderr = std::mem::take(&mut self.stderr_so_far);
        self.stderr.read_to_string(&mut stderr).unwrap();
        stderr.extend(self.rest_of_stderr.take().map(|rest| rest.join().unwrap()));
        let code = self.child.wait().unwrap().code();
        Outcome { code, stdout: self.stdout.take().unwrap().join().unwrap(), stderr }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // Both fail only if it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}

/// Checks a player's status, and that its detail holds `reason`.
#[track_caller]
pub fn assert_fate(result: &Value, seat: usize, status: &str, reason: &str) {
    let player = &result["players"][seat];
    assert_eq!(player["status"], status, "{result}");
    assert_contains(player["detail"].as_str().unwrap_or_default(), reason);
}

#[track_caller]
pub fn assert_flawless(result: &Value, seat: usize) {
    let player = &result["players"][seat];
    assert!(player["status"] == "finished" && player["errors"] == 0, "{result}");
}

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(30), "never happened: {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A file of the material that lies beside a maintainer's checkout.
pub fn shared(name: &str) -> PathBuf {
    let path = repository().join("../shared").join(name);
    path.canonicalize().unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}
