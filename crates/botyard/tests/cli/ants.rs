//! The protocol of `ants`, from the referee's side and from a hive's.

use std::fs;
use std::io::Write;
use std::net::{TcpListener, TcpStream};

use serde_json::{Value, json};

use crate::harness::{
    Json, NO_HURRY, RunningCommand, SHORT_TIMEOUT, TestDir, assert_contains, assert_flawless,
    exchange, joined_text, shared,
};

/// The flags that make the test hive speak with frames, and without.
const DIALECTS: [&str; 2] = ["", "--bare"];

/// The body of the request in `round`, taken from the bytes that the hive received.
fn request_received(dir: &TestDir, flags: &str, hive_flags: &str, round: usize) -> String {
    let hive = format!("'run:test_hive --record got {hive_flags}'");
    let result = dir.json(&format!("play ants {hive} {flags} --set rounds={round} {NO_HURRY}"));
    assert_flawless(&result, 0);
    let received = dir.read("got");
    let start = received.rfind(r#"{"action":"round""#).unwrap();
    let length = received[start..].find("]}]}").unwrap() + 4;
    received[start..start + length].to_owned()
}

#[test]
fn a_request_has_the_protocols_fields_in_order_with_y_growing_north() {
    let dir = TestDir::new();
    dir.write("m.map", ".2.B\n.A%.\n");
    let expected = concat!(
        r#"{"action":"round","count":1,"ants":[{"xcoord":0,"ycoord":1,"food":1,"area":["#,
        r#""water","water","water","water","water","#,
        r#""water","water","water","water","water","#,
        r#""water","empty","friend","empty","empty","#,
        r#""water","empty","home","water","empty","#,
        r#""water","water","water","water","water"]}]}"#,
    );
    for dialect in DIALECTS {
        let flags = format!("{dialect} --moves N");
        assert_eq!(request_received(&dir, "--map m.map --set start_ants=1", &flags, 2), expected);
    }
}

#[test]
#[ignore = "needs the shared folder"]
fn shared_example_is_reproduced_in_both_dialects() {
    let dir = TestDir::new();
    dir.write("m.map", fs::read(shared("examples/ants-example.map")).unwrap());
    let example = fs::read_to_string(shared("examples/ants-example.round5.json")).unwrap();
    let example = Json::parse(&example).to_string();
    for dialect in DIALECTS {
        let flags = format!("{dialect} --moves SE,E --moves SE,E --moves NW,H --moves W,H");
        assert_eq!(request_received(&dir, "--map m.map --set start_ants=2", &flags, 5), example);
    }
}

#[test]
fn the_transcript_holds_the_very_bytes_that_the_hive_received_and_what_it_printed() {
    let dir = TestDir::new();
    for dialect in DIALECTS {
        let hive = format!("'run:test_hive --record got {dialect} --moves N,E,S'");
        dir.json(&format!("play ants greedy {hive} --set rounds=20 {NO_HURRY} --replay m.replay"));
        let entries = dir.json_lines("transcript m.replay --seat 1");
        assert_eq!(joined_text(&entries, "wire"), dir.read("got"));
        assert_eq!(entries[0]["reply"], r#"["N","E","S"]"#);
        assert_eq!(entries[6]["log"], "thinking in round 7\n");
    }
}

#[test]
fn a_hive_may_register_before_it_listens() {
    // It listens later than a reply may come.
    let hive = "'run:test_hive --listen-after 3000'";
    let result = TestDir::new().json(&format!("play ants {hive} --set rounds=3 {SHORT_TIMEOUT}"));
    assert_flawless(&result, 0);
}

#[test]
fn a_built_in_bot_plays_the_same_match_over_every_transport() {
    let dir = TestDir::new();
    let digest = |first: &str, second: &str| {
        let flags = format!("--seed 5 --set rounds=150 {NO_HURRY}");
        let result = dir.json(&format!("play ants '{first}' '{second}' {flags}"));
        result["digest"].text().to_owned()
    };
    let built_in = digest("champion", "greedy");
    let framed =
        "run:botyard bot ants champion --port {port} --discovery 127.0.0.1:{discovery_port}";
    assert_eq!(digest(framed, "run:botyard bot ants greedy --dialect bare"), built_in);
    assert_eq!(digest("stdio:botyard bot ants champion --stdio", "greedy"), built_in);
    assert_ne!(digest("greedy", "champion"), built_in);
}

#[test]
fn a_colony_of_a_thousand_fits_through_the_wire() {
    let settings = "--set start_ants=1000 --set max_ants=1000 --set rounds=3";
    let bots = "'run:botyard bot ants greedy' 'stdio:botyard bot ants greedy --stdio'";
    let result = TestDir::new().json(&format!("play ants {bots} {settings} {NO_HURRY}"));
    assert_flawless(&result, 0);
    assert_flawless(&result, 1);
}

/// Starts Botyard's hive against a discovery service that gives `answer`. Gives the hive and the
/// port that it registered.
fn register_with(dir: &TestDir, answer: &str) -> (RunningCommand, u64) {
    let discovery = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = discovery.local_addr().unwrap();
    let hive = dir.start(&format!("botyard bot ants greedy --dialect bare --discovery {address}"));
    let (mut stream, _) = discovery.accept().unwrap();
    let mut messages = serde_json::Deserializer::from_reader(&stream).into_iter::<Value>();
    let registration = Json::from(messages.next().unwrap().unwrap());
    writeln!(stream, "{answer}").unwrap();
    (hive, registration["port"].count())
}

#[test]
fn botyards_hive_fails_on_error() {
    let dir = TestDir::new();
    let (hive, _) = register_with(&dir, "ERROR");
    hive.finish().assert_failed(1, "answered the registration with ERROR");
}

#[test]
fn botyards_hive_takes_a_uuid_for_success_and_exits_on_quit() {
    let dir = TestDir::new();
    let (hive, port) = register_with(&dir, "0e8400e2-9b41-d4a7-1644-665544000000");
    let stream = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
    let quit = json!({"action": "quit", "reason": "enough"});
    assert_eq!(exchange(stream, &quit.to_string()), "OK\n");
    assert_contains(&hive.finish().succeeded().stderr, "quit: enough");
}
