//! The protocol of `ants`, from the referee's side and from a hive's.

use std::io::{Read, Write};
use std::net::TcpListener;

use serde_json::{Value, json};

use crate::yard::{Yard, assert_contains, assert_flawless, shared};

const DIALECTS: [&str; 2] = ["", "--bare"];

/// The body of the request in `round`, taken from the bytes that the hive received.
fn request_received(yard: &Yard, play: &str, hive_flags: &str, round: usize) -> String {
    let hive = format!("'run:test_hive --record got {hive_flags}'");
    assert_flawless(&yard.json(&format!("play ants {hive} {play} --set rounds={round}")), 0);
    let received = yard.read("got");
    let start = received.rfind(r#"{"action":"round""#).unwrap();
    let length = received[start..].find("]}]}").unwrap() + 4;
    received[start..start + length].to_owned()
}

#[test]
fn a_request_has_the_protocols_fields_in_order_with_y_growing_north() {
    let yard = Yard::new();
    yard.write("m.map", ".2.B\n.A%.\n");
    let area = concat!(
        r#""water","water","water","water","water","water","water","water","water","water","#,
        r#""water","empty","friend","empty","empty","water","empty","home","water","empty","#,
        r#""water","water","water","water","water""#,
    );
    let expected = format!(
        r#"{{"action":"round","count":1,"ants":[{{"xcoord":0,"ycoord":1,"food":1,"area":[{area}]}}]}}"#
    );
    for dialect in DIALECTS {
        let flags = format!("{dialect} --moves N");
        assert_eq!(request_received(&yard, "--map m.map --set start_ants=1", &flags, 2), expected);
    }
}

#[test]
#[ignore = "needs the shared folder"]
fn shared_example_is_reproduced_in_both_dialects() {
    let yard = Yard::new();
    yard.write("m.map", std::fs::read(shared("examples/ants-example.map")).unwrap());
    let example = std::fs::read(shared("examples/ants-example.round5.json")).unwrap();
    let example = serde_json::from_slice::<Value>(&example).unwrap().to_string();
    for dialect in DIALECTS {
        let flags = format!("{dialect} --moves SE,E --moves SE,E --moves NW,H --moves W,H");
        assert_eq!(request_received(&yard, "--map m.map --set start_ants=2", &flags, 5), example);
    }
}

#[test]
fn the_transcript_holds_the_very_bytes_that_the_hive_received_and_what_it_printed() {
    let yard = Yard::new();
    for dialect in DIALECTS {
        let hive = format!("'run:test_hive --record got {dialect} --moves N,E,S'");
        yard.json(&format!("play ants greedy {hive} --set rounds=20 --replay m.replay"));
        let entries = yard.json_lines("transcript m.replay --seat 1");
        let wire = String::from_iter(entries.iter().filter_map(|entry| entry["wire"].as_str()));
        assert_eq!(wire, yard.read("got"));
        assert_eq!(entries[0]["reply"], r#"["N","E","S"]"#);
        assert_eq!(entries[6]["log"], "thinking in round 7\n");
    }
}

#[test]
fn a_hive_may_register_before_it_listens() {
    let line = "play ants 'run:test_hive --listen-after 400' --set rounds=3 --set timeout=200ms";
    assert_flawless(&Yard::new().json(line), 0);
}

#[test]
fn a_built_in_bot_plays_the_same_match_over_every_transport() {
    let yard = Yard::new();
    let digest = |first: &str, second: &str| {
        let result =
            yard.json(&format!("play ants '{first}' '{second}' --seed 5 --set rounds=150"));
        result["digest"].clone()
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
    let settings = "--set start_ants=1000 --set max_ants=1000 --set rounds=3 --set timeout=20s";
    let bots = "'run:botyard bot ants greedy' 'stdio:botyard bot ants greedy --stdio'";
    let result = Yard::new().json(&format!("play ants {bots} {settings}"));
    (0..2).for_each(|seat| assert_flawless(&result, seat));
}

/// Starts Botyard's hive against a discovery service that gives `answer`.
fn register_with(yard: &Yard, answer: &str) -> (crate::yard::Running, Value) {
    let discovery = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = discovery.local_addr().unwrap();
    let hive = yard.start(&format!("botyard bot ants greedy --dialect bare --discovery {address}"));
    let (mut stream, _) = discovery.accept().unwrap();
    let call = serde_json::Deserializer::from_reader(&stream).into_iter().next().unwrap().unwrap();
    writeln!(stream, "{answer}").unwrap();
    (hive, call)
}

#[test]
fn botyards_hive_fails_on_error() {
    let outcome = register_with(&Yard::new(), "ERROR").0.finish();
    assert_eq!(outcome.code, Some(1));
    assert_contains(&outcome.stderr, "answered the registration with ERROR");
}

#[test]
fn botyards_hive_takes_a_uuid_for_success_and_exits_on_quit() {
    let yard = Yard::new();
    let (hive, call) = register_with(&yard, "0e8400e2-9b41-d4a7-1644-665544000000");
    let mut stream = std::net::TcpStream::connect(format!("127.0.0.1:{}", call["port"])).unwrap();
    write!(stream, "{}", json!({"action": "quit", "reason": "enough"})).unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    assert_eq!(reply, "OK\n");
    assert_contains(&hive.finish().succeeded().stderr, "quit: enough");
}
