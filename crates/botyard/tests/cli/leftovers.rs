//! No process outlives its match, however the match ends.

use std::path::Path;

use rustix::process::Signal;

use crate::yard::{Running, Yard, eventually};

/// Notes its own id and those of a child, of one in a session of its own, and of an orphan.
const BREEDER: &str = r#"
trap '' TERM HUP INT
sleep 60 & echo $! >> pids
setsid sleep 60 & echo $! >> pids
(setsid sleep 60 & echo $! >> pids)
echo $$ >> pids
while read -r _; do echo '["H","H","H"]'; sleep 0.01; done
sleep 60
"#;

fn start_breeder(yard: &Yard, rounds: u32) -> Running {
    yard.write("bot.sh", BREEDER);
    yard.write("pids", "");
    let match_ = yard.start(&format!("botyard play ants 'stdio:sh bot.sh' --set rounds={rounds}"));
    eventually("the bot has bred", || yard.read("pids").lines().count() == 4);
    match_
}

fn all_gone(yard: &Yard) -> bool {
    yard.read("pids").lines().all(|pid| !Path::new("/proc").join(pid).exists())
}

#[test]
fn none_is_left_when_the_match_ends() {
    let yard = Yard::new();
    start_breeder(&yard, 5).finish().succeeded();
    assert!(all_gone(&yard));
}

#[test]
fn none_is_left_after_ctrl_c() {
    let yard = Yard::new();
    let match_ = start_breeder(&yard, 100_000);
    match_.signal(Signal::INT);
    assert_eq!(match_.finish().code, Some(130));
    assert!(all_gone(&yard));
}

#[test]
fn none_is_left_after_kill_9() {
    let yard = Yard::new();
    let match_ = start_breeder(&yard, 100_000);
    assert!(!all_gone(&yard));
    match_.signal(Signal::KILL);
    eventually("all processes are gone", || all_gone(&yard));
}
