//! Running commands, and taking their time, CPU and memory.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use serde_json::Value;

pub const BOTYARD: &str = env!("CARGO_BIN_EXE_botyard");
const METER: &str = "as-meter";

pub fn report(what: &str, figure: impl std::fmt::Display) {
    println!("  {what:<64} {figure}");
}

pub fn ratio(own: Duration, other: Duration) -> String {
    format!("{own:.1?} and {other:.1?}, ratio {:.2}", own.div_duration_f64(other))
}

pub fn here(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/speed").join(name)
}

/// Every command runs in it. What is installed there stays for the next run.
pub fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("speed");
    std::fs::create_dir_all(&folder).unwrap();
    folder.join(name)
}

pub fn clear(name: &str) {
    // It may not be there.
    let _ = std::fs::remove_dir_all(scratch(name));
}

pub fn median(runs: usize, mut measure: impl FnMut() -> Duration) -> Duration {
    medians(runs, || [measure()])[0]
}

/// Taken by turns, so that a change in the machine's speed touches all alike.
pub fn medians<const N: usize>(
    runs: usize,
    mut measure: impl FnMut() -> [Duration; N],
) -> [Duration; N] {
    let mut runs = Vec::from_iter((0..runs).map(|_| measure()));
    std::array::from_fn(|index| {
        runs.sort_by_key(|run| run[index]);
        runs[runs.len() / 2][index]
    })
}

pub fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let started = Instant::now();
    work();
    started.elapsed()
}

/// Of the commands that end during it.
pub fn cpu<T>(work: impl FnOnce() -> T) -> Duration {
    let so_far = || {
        let usage = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap();
        Duration::from_micros((usage.user_time() + usage.system_time()).num_microseconds() as u64)
    };
    let before = so_far();
    work();
    so_far() - before
}

/// `line` is split into shell words.
pub fn command(line: &str) -> Command {
    let words = shell_words::split(line).unwrap();
    let mut command = Command::new(if words[0] == "botyard" { BOTYARD } else { &words[0] });
    command.args(&words[1..]).current_dir(scratch("")).env("XDG_CACHE_HOME", scratch("cache"));
    command
}

pub fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn botyard(arguments: &str) -> Value {
    serde_json::from_str(&output(&mut command(&format!("botyard {arguments} --json")))).unwrap()
}

/// The command that starts this program in another role.
pub fn myself_as(role: &str) -> String {
    shell_words::join([std::env::current_exe().unwrap().to_str().unwrap(), role])
}

/// The system only tells the peak of all children so far, so a fresh parent runs the command.
pub fn time_and_megabytes(arguments: &str) -> (Duration, f64) {
    serde_json::from_str(&output(command(&myself_as(METER)).arg(arguments))).unwrap()
}

pub fn take_over_if_asked(words: &[String]) -> bool {
    let [role, arguments] = words else { return false };
    if role == METER {
        let took = time(|| botyard(arguments));
        let kibibytes = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap().max_rss();
        println!("{}", serde_json::json!((took, kibibytes as f64 * 1024.0 / 1e6)));
    }
    role == METER
}

/// A program in the background, which is killed when this is dropped.
pub struct Service {
    child: Child,
    /// The rest of the line on stderr that showed it to be ready.
    pub said: String,
}

impl Service {
    pub fn start(line: &str, ready: &str) -> Self {
        let mut child = command(line).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map_while(Result::ok);
        let said = lines.find_map(|line| Some(line.split_once(ready)?.1.trim().to_owned()));
        std::thread::spawn(move || lines.for_each(drop));
        Self { child, said: said.unwrap_or_else(|| panic!("`{line}` never said `{ready}`")) }
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}
