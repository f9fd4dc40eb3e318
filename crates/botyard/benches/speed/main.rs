//! `cargo bench` prints the figures of `docs/performance.md`.

mod built_in;
mod hive;
mod servers;

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

fn main() {
    botyard_runner::take_over_if_asked();
    if std::env::args().any(|word| word == hive::ROLE) {
        return hive::serve();
    }
    built_in::whole_commands();
    built_in::steps_a_second();
    hive::round_over_tcp();
    servers::requests_over_http();
    viewer();
}

fn report(what: &str, figure: &str) {
    println!("{what:<62} {figure}");
}

fn median(runs: usize, mut measure: impl FnMut() -> Duration) -> Duration {
    let mut times = Vec::from_iter((0..runs).map(|_| measure()));
    times.sort();
    times[runs / 2]
}

fn time(work: impl FnOnce()) -> Duration {
    let started = Instant::now();
    work();
    started.elapsed()
}

fn botyard(arguments: &str) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_botyard"));
    command.args(shell_words::split(arguments).unwrap()).stdout(Stdio::null());
    assert!(command.status().unwrap().success(), "{arguments}");
}

/// The command that starts this program in another role.
fn myself_as(role: &str) -> String {
    shell_words::join([std::env::current_exe().unwrap().to_str().unwrap(), role])
}

/// The viewer's figures come from a real browser.
fn viewer() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/browser/bench.mjs");
    let mut node = Command::new("node");
    assert!(
        node.arg(script).env("BOTYARD", env!("CARGO_BIN_EXE_botyard")).status().unwrap().success()
    );
}
