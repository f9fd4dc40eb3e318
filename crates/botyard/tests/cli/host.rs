//! `botyard host ants`: the classroom, in which others start the bots.

use std::collections::BTreeSet;
use std::net::{SocketAddr, TcpListener, TcpStream};

#[cfg(unix)]
use rustix::process::Signal;
use serde_json::{Value, json};
use socket2::{Domain, Socket, Type};

use crate::harness::{
    Json, NO_HURRY, RunningCommand, TestDir, assert_contains, assert_flawless, exchange,
};

pub fn start_host(dir: &TestDir, flags: &str) -> (RunningCommand, String) {
    let mut host = dir.start(&format!("botyard host ants --listen 127.0.0.1:0 {NO_HURRY} {flags}"));
    let address = host.address();
    (host, address)
}

pub fn join(dir: &TestDir, address: &str, name: &str) -> RunningCommand {
    dir.start(&format!("test_hive --discovery {address} --name '{name}'"))
}

/// Sends one call to the discovery service, and gives its answer.
pub fn call(stream: TcpStream, body: Value) -> String {
    exchange(stream, &body.to_string()).trim_end().to_owned()
}

fn registration(ip: &str, port: u16) -> Value {
    json!({"action": "register", "type": "hive", "ip": ip, "port": port})
}

#[test]
fn twenty_four_hives_that_register_at_once_all_get_their_matches() {
    let dir = TestDir::new();
    let (host, address) = start_host(&dir, "--matches 12 --set rounds=40 --out class --json");
    let hives: Vec<_> = (0..24).map(|number| join(&dir, &address, &format!("h{number}"))).collect();
    let results = host.finish().json_lines();
    let mut names = BTreeSet::new();
    for result in &results {
        for seat in 0..2 {
            assert_flawless(result, seat);
            names.insert(result["players"][seat]["name"].text());
        }
        let verified = dir.json(&format!("verify {}", result["replay"]));
        assert_eq!(verified["digest"].text(), result["digest"].text());
    }
    assert_eq!(names.len(), 24);
    for hive in hives {
        assert_contains(&hive.finish().succeeded().stdout, "quit: game over");
    }
    assert_eq!(dir.read("class/standings.csv").lines().count(), 25);
}

#[test]
fn named_bots_sit_first_and_remote_bots_in_the_order_of_joining() {
    let dir = TestDir::new();
    let (mut host, address) =
        start_host(&dir, "idle --players 3 --matches 1 --set rounds=2 --json");
    let _zoe = join(&dir, &address, "zoe");
    assert_eq!(host.wait_for("waiting (1): "), "zoe; a match needs 1 more");
    let _abe = join(&dir, &address, "abe");
    assert_eq!(host.finish().json()["players"].column("name"), ["idle", "zoe", "abe"]);
}

#[test]
fn discovery_lists_who_waits_and_says_why_it_refuses() {
    let dir = TestDir::new();
    let (mut host, address) = start_host(&dir, "--players 3");
    let call = |body| call(TcpStream::connect(&address).unwrap(), body);
    let _stalled = TcpStream::connect(&address).unwrap();
    assert_eq!(call(registration("192.0.2.1", 9)), "ERROR");
    let reason = host.wait_for("refused a registration");
    assert_contains(&reason, r#"`ip` must be "127.0.0.1""#);
    assert_contains(&reason, "a hive behind NAT can play with `botyard join`");

    let hive = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = hive.local_addr().unwrap().port();
    for _ in 0..2 {
        assert_eq!(call(registration("localhost", port)), "OK");
    }
    assert_eq!(call(json!({"action": "heartbeat", "uuid": "x"})), "OK");
    let listed = call(json!({"action": "query", "type": "hive"}));
    assert_eq!(listed, json!([{"ip": "127.0.0.1", "port": port}]).to_string());
}

/// Connects from 127.0.0.2, which stands in for another machine.
fn connect_from_elsewhere(address: &str) -> TcpStream {
    let from: SocketAddr = "127.0.0.2:0".parse().unwrap();
    let to: SocketAddr = address.parse().unwrap();
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.bind(&from.into()).unwrap();
    socket.connect(&to.into()).unwrap();
    socket.into()
}

#[test]
#[cfg(target_os = "linux")]
fn a_hive_elsewhere_that_listens_only_on_loopback_is_told_so() {
    let dir = TestDir::new();
    // The warning comes after one second of trying.
    let flags = "idle --set startup=3s";
    let (mut host, address) = start_host(&dir, flags);
    let hive = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = hive.local_addr().unwrap().port();
    assert_eq!(call(connect_from_elsewhere(&address), registration("127.0.0.1", port)), "OK");
    assert_contains(&host.wait_for("still trying to reach"), "listens only on 127.0.0.1");
    assert_contains(&host.wait_for("has left the queue, without a loss"), "must bind 0.0.0.0");
}

#[test]
fn a_hive_that_rejoins_plays_match_after_match_and_a_later_host_goes_on() {
    let dir = TestDir::new();
    for _ in 0..2 {
        let (host, address) = start_host(&dir, "idle --matches 3 --set rounds=60 --out class");
        let flags = format!("--rejoin --name =1+1 --discovery {address}");
        let hive = dir.start(&format!("botyard bot ants champion {flags}"));
        assert_contains(&host.finish().succeeded().stdout, "standings");
        hive.finish().succeeded();
    }
    let standings = Json::parse(&dir.read("class/standings.json"));
    let best = &standings["standings"][0];
    assert_eq!(best["name"], "=1+1");
    assert_eq!(best["wins"], 6);
    assert_contains(&dir.read("class/standings.csv"), "1,'=1+1,6,6,");
    dir.json("verify class/match-0006.replay");
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_sends_away_those_who_wait() {
    let dir = TestDir::new();
    let (mut host, address) = start_host(&dir, "--out class");
    dir.assert_fails("host ants --listen 0 --out class", 2, "another Botyard is using it");
    dir.assert_fails(&format!("host ants --listen {address}"), 1, "cannot listen on");
    let hive = join(&dir, &address, "early");
    host.wait_for("waiting (1)");
    host.signal(Signal::INT);
    host.finish().succeeded();
    assert_contains(&hive.finish().succeeded().stdout, "quit: the host has closed");
}
