//! Running commands, and taking their time, CPU and memory.

use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub const BOTYARD: &str = env!("CARGO_BIN_EXE_botyard");
/// The role in which this program runs one command, and prints its time and memory.
const METER: &str = "as-meter";

pub fn report(what: &str, figure: impl std::fmt::Display) {
    println!("  {what:<64} {figure}");
}

pub fn ratio(own: Duration, other: Duration) -> String {
    format!("{own:.1?} and {other:.1?}, ratio {:.2}", own.div_duration_f64(other))
}

/// A path from the folder of the benchmark's sources.
pub fn here(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/speed").join(name)
}

/// A path in the folder in which every command runs. What is installed there stays for later runs.
pub fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("speed");
    std::fs::create_dir_all(&folder).unwrap();
    folder.join(name)
}

/// Deletes a folder within the scratch folder.
pub fn clear(name: &str) {
    // It may not be there.
    let _ = std::fs::remove_dir_all(scratch(name));
}

pub fn median(runs: usize, mut measure: impl FnMut() -> Duration) -> Duration {
    medians(runs, || [measure()])[0]
}

/// The median of each of several times. They are taken by turns, so that a change in the machine's
/// speed touches all alike.
pub fn medians<const N: usize>(
    runs: usize,
    mut measure: impl FnMut() -> [Duration; N],
) -> [Duration; N] {
    let mut runs: Vec<_> = (0..runs).map(|_| measure()).collect();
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

/// The CPU time of the commands that end during `work`.
pub fn cpu<T>(work: impl FnOnce() -> T) -> Duration {
    let so_far = || {
        let usage = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap();
        let total = usage.user_time() + usage.system_time();
        Duration::from_micros(total.num_microseconds() as u64)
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
    command.env("XDG_DATA_HOME", scratch("data"));
    command
}

pub fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Runs `botyard`, and gives its one result.
pub fn botyard(arguments: &str) -> Value {
    let printed = output(&mut command(&format!("botyard {arguments} --json")));
    serde_json::from_str(&printed).unwrap()
}

/// The command that starts this program in another role.
pub fn myself_as(role: &str) -> String {
    shell_words::join([std::env::current_exe().unwrap().to_str().unwrap(), role])
}

/// What one command took.
#[derive(Serialize, Deserialize)]
pub struct CommandCost {
    pub time: Duration,
    /// The peak of its memory.
    pub megabytes: f64,
}

/// Runs `botyard` under a fresh parent, as the system only tells the peak of all children so far.
pub fn cost_of(arguments: &str) -> CommandCost {
    cost_without_result(&format!("{arguments} --json"))
}

/// The same for a command that has no `--json`.
pub fn cost_without_result(arguments: &str) -> CommandCost {
    let printed = output(command(&myself_as(METER)).arg(arguments));
    serde_json::from_str(&printed).unwrap()
}

/// Plays the role of the meter if the arguments name it, and says whether they did.
pub fn run_as_helper_if_asked(words: &[String]) -> bool {
    let [role, arguments] = words else { return false };
    if role != METER {
        return false;
    }
    let took = time(|| output(&mut command(&format!("botyard {arguments}"))));
    let kibibytes = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap().max_rss();
    let cost = CommandCost { time: took, megabytes: kibibytes as f64 * 1024.0 / 1e6 };
    println!("{}", serde_json::json!(cost));
    true
}

/// A program in the background, which is killed when this is dropped.
pub struct Service {
    child: Child,
    /// The rest of the line on stderr that showed it to be ready: for a server, its address.
    pub ready_line: String,
}

impl Service {
    /// Starts a command, and waits for a line on its stderr that holds `ready`.
    pub fn start(line: &str, ready: &str) -> Self {
        Self::start_until(line, ready, None)
    }

    /// The same, but it then waits for a line that holds `later` too.
    pub fn start_until(line: &str, ready: &str, later: Option<&str>) -> Self {
        let mut child = command(line).stderr(Stdio::piped()).spawn().unwrap();
        let mut stderr = BufReader::new(child.stderr.take().unwrap());
        let mut lines = stderr.by_ref().lines().map_while(Result::ok);
        let found = lines.find_map(|line| Some(line.split_once(ready)?.1.trim().to_owned()));
        let ready_line = found.unwrap_or_else(|| panic!("`{line}` never said `{ready}`"));
        if let Some(later) = later {
            assert!(lines.any(|line| line.contains(later)), "`{line}` never said `{later}`");
        }
        // It would block once its pipe is full.
        std::thread::spawn(move || io::copy(&mut stderr, &mut io::sink()));
        Self { child, ready_line }
    }

    /// The most memory that it has had so far, without its children.
    pub fn peak_megabytes(&self) -> f64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        peak.trim_end_matches("kB").trim().parse::<f64>().unwrap() * 1024.0 / 1e6
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

/// The games that come with Botyard.
pub fn registry() -> botyard_referee::Registry {
    botyard_referee::Registry::new(::botyard::games())
}
