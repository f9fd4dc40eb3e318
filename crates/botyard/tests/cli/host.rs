//! The classroom mode.

use std::collections::BTreeSet;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};

use rustix::net::{self, AddressFamily, SocketType};
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::yard::{Running, Yard, assert_contains, assert_fate, assert_flawless};

fn start_host(yard: &Yard, flags: &str) -> (Running, String) {
    let mut host = yard.start(&format!("botyard host ants --listen 127.0.0.1:0 {flags}"));
    let address = host.address();
    (host, address)
}

fn join(yard: &Yard, address: &str, name: &str) -> Running {
    yard.start(&format!("test_hive --discovery {address} --name '{name}'"))
}

fn call(mut stream: TcpStream, body: Value) -> String {
    write!(stream, "{body}").unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    reply.trim_end().to_owned()
}

fn register(ip: &str, port: u16) -> Value {
    json!({"action": "register", "type": "hive", "ip": ip, "port": port})
}

fn names(result: &Value) -> Vec<&str> {
    result["players"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect()
}

#[test]
fn twenty_four_hives_that_register_at_once_all_get_their_matches() {
    let yard = Yard::new();
    let (host, address) = start_host(&yard, "--matches 12 --set rounds=40 --out class --json");
    let hives = Vec::from_iter((0..24).map(|number| join(&yard, &address, &format!("h{number}"))));
    let results = host.finish().json_lines();
    assert_eq!(BTreeSet::from_iter(results.iter().flat_map(names)).len(), 24);
    for result in &results {
        (0..2).for_each(|seat| assert_flawless(result, seat));
        let verified = yard.json(&format!("verify {}", result["replay"]));
        assert_eq!(verified["digest"], result["digest"]);
    }
    for hive in hives {
        assert_contains(&hive.finish().succeeded().stdout, "quit: game over");
    }
    assert_eq!(yard.read("class/standings.csv").lines().count(), 25);
}

#[test]
fn named_bots_sit_first_and_guests_in_the_order_of_joining() {
    let yard = Yard::new();
    let (mut host, address) =
        start_host(&yard, "idle --players 3 --matches 1 --set rounds=2 --json");
    let _zoe = join(&yard, &address, "zoe");
    assert_eq!(host.wait_for("waiting (1): "), "zoe; a match needs 1 more");
    let _abe = join(&yard, &address, "abe");
    assert_eq!(names(&host.finish().json_lines()[0]), ["idle", "zoe", "abe"]);
}

#[test]
fn discovery_lists_who_waits_and_says_why_it_refuses() {
    let yard = Yard::new();
    let (mut host, address) = start_host(&yard, "--players 3");
    let call = |body| call(TcpStream::connect(&address).unwrap(), body);
    let _stalled = TcpStream::connect(&address).unwrap();
    assert_eq!(call(register("192.0.2.1", 9)), "ERROR");
    assert_contains(&host.wait_for("refused a registration"), r#"`ip` must be "127.0.0.1""#);
    let hive = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = hive.local_addr().unwrap().port();
    (0..2).for_each(|_| assert_eq!(call(register("localhost", port)), "OK"));
    assert_eq!(call(json!({"action": "heartbeat", "uuid": "x"})), "OK");
    let listed = call(json!({"action": "query", "type": "hive"}));
    assert_eq!(listed, json!([{"ip": "127.0.0.1", "port": port}]).to_string());
}

#[test]
fn a_hive_elsewhere_that_listens_only_on_loopback_is_told_so() {
    let yard = Yard::new();
    let (mut host, address) = start_host(&yard, "idle --matches 1 --set startup=1500ms --json");
    let hive = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    // 127.0.0.2 stands in for another machine.
    let socket = net::socket(AddressFamily::INET, SocketType::STREAM, None).unwrap();
    net::bind(&socket, &"127.0.0.2:0".parse::<SocketAddr>().unwrap()).unwrap();
    net::connect(&socket, &address.parse::<SocketAddr>().unwrap()).unwrap();
    assert_eq!(call(socket.into(), register("127.0.0.1", hive.local_addr().unwrap().port())), "OK");
    assert_contains(&host.wait_for("still trying to reach"), "listens only on 127.0.0.1");
    assert_fate(&host.finish().json_lines()[0], 1, "timeout", "must bind 0.0.0.0");
}

#[test]
fn a_hive_that_rejoins_plays_match_after_match_and_a_later_host_goes_on() {
    let yard = Yard::new();
    for _ in 0..2 {
        let (host, address) = start_host(&yard, "idle --matches 3 --set rounds=60 --out class");
        let flags = format!("--rejoin --name =1+1 --discovery {address}");
        let hive = yard.start(&format!("botyard bot ants champion {flags}"));
        assert_contains(&host.finish().succeeded().stdout, "standings");
        hive.finish().succeeded();
    }
    let standings: Value = serde_json::from_str(&yard.read("class/standings.json")).unwrap();
    let best = &standings["standings"][0];
    assert_eq!((&best["name"], &best["wins"]), (&json!("=1+1"), &json!(6)));
    assert_contains(&yard.read("class/standings.csv"), "1,'=1+1,6,6,");
    yard.json("verify class/match-0006.replay");
}

#[test]
fn ctrl_c_sends_away_those_who_wait() {
    let yard = Yard::new();
    let (mut host, address) = start_host(&yard, "--out class");
    yard.assert_fails("host ants --listen 0 --out class", 2, "another Botyard is using it");
    yard.assert_fails(&format!("host ants --listen {address}"), 1, "cannot listen on");
    let hive = join(&yard, &address, "early");
    host.wait_for("waiting (1)");
    host.signal(Signal::INT);
    host.finish().succeeded();
    assert_contains(&hive.finish().succeeded().stdout, "quit: the host has closed");
}
