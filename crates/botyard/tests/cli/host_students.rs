//! A host's students: bots that go away or restart, and classmates behind one address.

use std::net::TcpStream;

#[cfg(target_os = "linux")]
use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, prlimit};
use serde_json::json;

use crate::harness::{
    ClosedPort, Json, NO_HURRY, RunningCommand, TestDir, assert_contains, assert_flawless,
};
use crate::host::{call, join, start_host};

fn register(host: &str, port: u16, name: &str) -> String {
    let body = json!({"action": "register", "type": "hive", "ip": "", "port": port, "name": name});
    call(TcpStream::connect(host).unwrap(), body)
}

/// Waits until the bot of this row has joined, and gives its port.
fn port_of(host: &mut RunningCommand, row: &str) -> u16 {
    host.wait_for(&format!("{row} joined from 127.0.0.1:")).parse().unwrap()
}

fn names(result: &Json) -> Vec<String> {
    result["players"].items().iter().map(|player| player["name"].text().to_owned()).collect()
}

fn start_host_of(dir: &TestDir, game: &str, flags: &str) -> (RunningCommand, String) {
    let mut host = dir.start(&format!("botyard host {game} --listen 0 {NO_HURRY} {flags}"));
    let address = host.address();
    (host, address)
}

fn start_bot(dir: &TestDir, game: &str, host: &str, flags: &str) -> RunningCommand {
    dir.start(&format!("botyard bot {game} idle --discovery {host} {flags}"))
}

#[test]
fn a_bot_that_has_gone_is_not_seated_and_its_opponent_notices_nothing() {
    let dir = TestDir::new();
    let (mut host, address) = start_host(&dir, "--matches 1 --set rounds=5 --json");
    // This hive fails on an empty connection, as the course's does.
    let ben = join(&dir, &address, "Ben");
    port_of(&mut host, "Ben");
    let gone = ClosedPort::new();
    assert_eq!(register(&address, gone.address.port(), "Ada"), "OK");
    host.wait_for("still trying to reach Ada");
    let _cy = join(&dir, &address, "Cy");

    let result = host.finish().json();
    assert_eq!(names(&result), ["Ben", "Cy"]);
    assert_flawless(&result, 0);
    assert_eq!(ben.finish().succeeded().stdout.matches("thinking in round").count(), 5);
}

#[test]
fn a_bot_that_restarts_while_it_waits_keeps_its_row_and_does_not_play_itself() {
    for game in ["ants", "empire"] {
        let dir = TestDir::new();
        let (mut host, address) = start_host_of(&dir, game, "--matches 1 --set rounds=3 --json");
        let first = start_bot(&dir, game, &address, "--name Ada");
        port_of(&mut host, "Ada");
        drop(first);
        let _second = start_bot(&dir, game, &address, "--name Ada");
        port_of(&mut host, "Ada");
        let _ben = start_bot(&dir, game, &address, "--name Ben");

        let result = host.finish().json();
        assert_eq!(names(&result), ["Ada", "Ben"], "{game}");
        assert_flawless(&result, 0);
    }
}

#[test]
fn a_bot_that_leaves_its_match_loses_and_its_restart_has_the_same_row() {
    let dir = TestDir::new();
    let (host, address) = start_host(&dir, "idle --matches 2 --set rounds=9 --json");
    let leaving = format!("test_hive --discovery {address} --name Ada --fault die --rounds 1");
    dir.start(&leaving).finish();
    let restarted = join(&dir, &address, "Ada");

    let mut results = host.finish().json_lines();
    results.sort_by_key(|result| result["match"].count());
    assert_eq!(results[0]["players"][1]["rank"], 2);
    assert_eq!(results[0]["players"][1]["status"], "timeout");
    assert_eq!(names(&results[1]), ["idle", "Ada"]);
    assert_contains(&restarted.finish().stdout, "If that was someone else's bot");
}

#[test]
fn a_hive_that_registers_before_it_listens_gets_its_match() {
    let dir = TestDir::new();
    let (host, address) = start_host(&dir, "idle --matches 1 --set rounds=3 --json");
    let port = ClosedPort::new().address.port();
    let _hive =
        dir.start(&format!("test_hive --discovery {address} --port {port} --listen-after 300"));
    assert_flawless(&host.finish().json(), 1);
}

#[test]
fn a_second_name_at_one_port_is_refused_and_the_first_plays_as_itself() {
    let dir = TestDir::new();
    let (mut host, address) = start_host(&dir, "--matches 1 --set rounds=3 --json");
    let ada = join(&dir, &address, "Ada");
    let port = port_of(&mut host, "Ada");
    assert_eq!(register(&address, port, "Ben"), "ERROR");
    assert_contains(&host.wait_for("refused a registration"), "Ada has registered at");
    let _cy = join(&dir, &address, "Cy");
    assert_eq!(names(&host.finish().json()), ["Ada", "Cy"]);
    ada.finish().succeeded();
}

#[test]
fn whoever_takes_the_port_of_a_bot_that_has_gone_never_plays_under_its_name() {
    for game in ["ants", "empire"] {
        let dir = TestDir::new();
        let (mut host, address) = start_host_of(&dir, game, "--matches 1 --set rounds=3 --json");
        let ada = start_bot(&dir, game, &address, "--name Ada");
        let as_ben = format!("--name Ben --port {}", port_of(&mut host, "Ada"));
        drop(ada);
        assert_eq!(start_bot(&dir, game, &address, &as_ben).finish().code, Some(1));
        host.wait_for("Ada has left the queue");
        let _cy = start_bot(&dir, game, &address, "--name Cy");
        port_of(&mut host, "Cy");
        let _ben = start_bot(&dir, game, &address, &as_ben);
        assert_eq!(names(&host.finish().json()), ["Cy", "Ben"], "{game}");
    }
}

#[test]
fn namesakes_behind_one_address_keep_their_rows_when_the_host_restarts() {
    let dir = TestDir::new();
    let flags = "--matches 1 --set rounds=3 --out class --json";
    let (mut host, address) = start_host(&dir, flags);
    let _first = join(&dir, &address, "hive");
    port_of(&mut host, "hive");
    let second = join(&dir, &address, "hive");
    let second_port = port_of(&mut host, "hive-2");
    host.finish().succeeded();
    assert_contains(&second.finish().stdout, "this one plays as hive-2");

    let (mut host, address) = start_host(&dir, flags);
    let _stranger = join(&dir, &address, "hive");
    port_of(&mut host, "hive-3");
    let _second = start_bot(&dir, "ants", &address, &format!("--name hive --port {second_port}"));
    assert_eq!(names(&host.finish().json()), ["hive-3", "hive-2"]);
}

#[test]
fn a_namesake_of_a_bot_in_play_gets_a_row_of_its_own() {
    let dir = TestDir::new();
    let (mut host, address) = start_host(&dir, "idle --set rounds=400000 --set max_ants=3");
    let _first = start_bot(&dir, "ants", &address, "--name hive");
    assert_eq!(host.wait_for("match 1 starts: "), "idle, hive");
    let _second = start_bot(&dir, "ants", &address, "--name hive");
    assert_eq!(host.wait_for("match 2 starts: "), "idle, hive-2");
}

#[test]
fn a_later_hosts_own_bot_does_not_score_in_a_students_row() {
    let dir = TestDir::new();
    let flags = "--matches 1 --set rounds=3 --out class --json";
    for (own, expected) in [("idle", ["idle", "greedy"]), ("greedy", ["greedy-2", "greedy"])] {
        let (host, address) = start_host(&dir, &format!("{own} {flags}"));
        let _student = join(&dir, &address, "greedy");
        assert_eq!(names(&host.finish().json()), expected);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_bot_that_goes_while_the_hosts_own_bot_starts_has_no_loss() {
    let dir = TestDir::new();
    dir.write("slow.sh", "until [ -e go ]; do sleep 0.02; done; exec test_hive --name own");
    let (mut host, address) =
        start_host(&dir, "'own=run:sh slow.sh' --matches 1 --set rounds=3 --json");
    let ada = join(&dir, &address, "Ada");
    host.wait_for("match 1 starts");
    drop(ada);
    dir.write("go", "");
    host.wait_for("Ada left before it began");
    let _ben = join(&dir, &address, "Ben");
    assert_eq!(names(&host.finish().json()), ["own", "Ben"]);
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_before_the_first_request_still_sends_the_bots_away() {
    let dir = TestDir::new();
    let (mut host, address) = start_host(&dir, "'run:sleep 600'");
    let ada = join(&dir, &address, "Ada");
    host.wait_for("match 1 starts");
    host.signal(Signal::INT);
    host.finish().succeeded();
    assert_contains(&ada.finish().succeeded().stdout, "quit: the host has closed");
}

#[test]
#[cfg(target_os = "linux")]
fn a_match_that_the_machine_fails_counts_for_nobody_and_its_bots_play_again() {
    let dir = TestDir::new();
    let (mut host, address) = start_host(&dir, "idle --set rounds=400000 --set max_ants=3 --json");
    let _ada = start_bot(&dir, "ants", &address, "--name Ada --rejoin");
    host.wait_for("match 1 starts");
    let pid = Some(Pid::from_child(&host.child));
    let usual = getrlimit(Resource::Nofile);
    prlimit(pid, Resource::Nofile, Rlimit { current: Some(0), ..usual }).unwrap();
    // The fault may come before the first request or after it, and either is reported.
    host.wait_for("Too many open files");
    prlimit(pid, Resource::Nofile, usual).unwrap();

    assert_eq!(host.wait_for(" starts: "), "idle, Ada");
    host.signal(Signal::INT);
    assert_eq!(host.finish().succeeded().stdout, "");
}
