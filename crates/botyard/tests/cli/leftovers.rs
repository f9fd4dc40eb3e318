//! No process outlives its match, however the match ends.

use std::path::Path;

use rustix::process::Signal;

use crate::harness::{NO_HURRY, RunningCommand, TestDir, eventually};

/// A hive that notes its own process id, and those of a child, of one in a session of its own, and
/// of an orphan. It answers nothing until the file `go` exists.
const FORKING_HIVE: &str = r#"
trap '' TERM HUP INT
sleep 600 & echo $! >> pids
setsid sleep 600 & echo $! >> pids
(setsid sleep 600 & echo $! >> pids)
echo $$ >> pids
until [ -e go ]; do sleep 0.02; done
while read -r _; do echo '["H","H","H"]'; done
sleep 600
"#;

/// Starts a match, and waits until the hive holds it up with all its processes running.
fn start_match(dir: &TestDir) -> RunningCommand {
    dir.write("bot.sh", FORKING_HIVE);
    dir.write("pids", "");
    let play = dir.start(&format!("botyard play ants 'stdio:sh bot.sh' --set rounds=5 {NO_HURRY}"));
    eventually("the hive has four processes", || processes_left(dir) == 4);
    play
}

fn processes_left(dir: &TestDir) -> usize {
    dir.read("pids").lines().filter(|pid| Path::new("/proc").join(pid).exists()).count()
}

#[test]
fn none_is_left_when_the_match_ends() {
    let dir = TestDir::new();
    let play = start_match(&dir);
    dir.write("go", "");
    play.finish().succeeded();
    assert_eq!(processes_left(&dir), 0);
}

#[test]
fn none_is_left_after_ctrl_c() {
    let dir = TestDir::new();
    let play = start_match(&dir);
    play.signal(Signal::INT);
    assert_eq!(play.finish().code, Some(130));
    assert_eq!(processes_left(&dir), 0);
}

#[test]
fn none_is_left_after_kill_9() {
    let dir = TestDir::new();
    let play = start_match(&dir);
    play.signal(Signal::KILL);
    eventually("all processes are gone", || processes_left(&dir) == 0);
}
