//! The viewer's commands and its server. The pages themselves are tested in `../browser`.

use std::io::{Read, Write};
use std::net::TcpStream;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rustix::process::Signal;
use serde_json::Value;

use crate::yard::{BOTYARD, Running, Yard, assert_contains, eventually, repository};

fn start(yard: &Yard, line: &str) -> (Running, String) {
    let mut command = yard.command(&format!("botyard {line}"));
    command.env("DISPLAY", "").env("WAYLAND_DISPLAY", "");
    let mut running = Running::new(command);
    let url = running.wait_for("watch at http://");
    (running, url.trim_end_matches('/').to_owned())
}

fn get_as(address: &str, host: &str, path: &str) -> String {
    let mut stream = TcpStream::connect(address).unwrap();
    write!(stream, "GET {path} HTTP/1.0\r\nHost: {host}\r\n\r\n").unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    reply
}

fn ask(address: &str, question: &str) -> Value {
    let reply = get_as(address, address, &format!("/matches/1/{question}"));
    serde_json::from_str(reply.split_once("\r\n\r\n").unwrap().1).unwrap()
}

fn whole_timeline(address: &str) -> Value {
    eventually("the end of the match", || ask(address, "timeline")["ending"].is_object());
    ask(address, "timeline")
}

#[test]
#[ignore = "needs Chromium, and `npm install`"]
fn the_pages_work_in_a_browser() {
    run_in_browser("viewer.test.mjs");
}

#[test]
#[ignore = "needs Chromium, bubblewrap, Python, zip, and `npm install`"]
fn a_tournament_and_a_contest_work_in_a_browser() {
    run_in_browser("contest.test.mjs");
}

fn run_in_browser(script: &str) {
    let yard = Yard::new();
    let mut node = yard.command("node --test");
    node.arg(repository().join("crates/botyard/tests/browser").join(script))
        .env("BOTYARD", BOTYARD);
    let outcome = Running::new(node).finish();
    assert!(outcome.code == Some(0), "{}{}", outcome.stdout, outcome.stderr);
}

#[test]
fn the_demo_prints_its_result_and_its_address_and_ends_on_ctrl_c() {
    let yard = Yard::new();
    let (demo, address) = start(&yard, "demo");
    assert_eq!(whole_timeline(&address)["ending"]["advantage"], "delivering the most food");
    demo.signal(Signal::INT);
    assert_contains(&demo.finish().succeeded().stdout, "champion wins (ants");
}

#[test]
fn a_live_match_shows_just_what_its_replay_does() {
    let yard = Yard::new();
    let matches = [
        "ants 'run:test_hive --fault close' champion --set rounds=99",
        "empire 'run:test_player --fault server-error' 'stdio:botyard bot empire champion --stdio'",
        "ao-effect champion greedy --set wait=1s --set duration=60s",
    ];
    for line in matches {
        let (mut live, live_address) =
            start(&yard, &format!("play {line} --seed 1 --watch --replay m.replay"));
        live.wait_for("stays open");
        let (_stored, stored_address) = start(&yard, "view m.replay");
        assert_eq!(whole_timeline(&live_address), whole_timeline(&stored_address));
        for question in [
            "opening",
            "scenes/1",
            "scenes/0",
            "seats/0/0",
            "seats/1/0",
            "seats/0/1",
            "seats/9/0",
            "scenes/99999999999999999",
        ] {
            assert_eq!(
                ask(&live_address, question),
                ask(&stored_address, question),
                "{line}: {question}"
            );
        }
        let drawn =
            ["seats/0/0", "seats/1/0"].map(|it| ask(&live_address, it).to_string()).concat();
        assert_contains(&drawn, r#""color":"seagreen""#);
    }
}

#[test]
fn timeouts_and_errors_are_marked() {
    let yard = Yard::new();
    yard.json("play ants 'run:test_hive --fault ignore' 'run:test_hive --fault garbage --rounds 5' --set rounds=9 --set timeout=500ms --replay m.replay");
    let (_viewer, address) = start(&yard, "view m.replay");
    assert_eq!(
        whole_timeline(&address)["marks"].to_string(),
        r#"[[2,"timeout",0],[4,"error",1],[5,"elimination",1]]"#
    );
}

#[test]
fn a_spectator_that_never_reads_holds_up_nothing() {
    let yard = Yard::new();
    let (mut play, address) =
        start(&yard, "play ants run:test_hive greedy --set rounds=3000 --watch");
    let mut stalled = TcpStream::connect(&address).unwrap();
    stalled.write_all("GET /matches/1/ HTTP/1.1\r\n\r\n".repeat(300).as_bytes()).unwrap();
    play.wait_for("stays open");
    assert_eq!(whole_timeline(&address)["frames"].as_array().unwrap().len(), 3001);
}

#[test]
fn a_hosts_viewer_stays_on_loopback_and_answers_to_no_other_name() {
    let yard = Yard::new();
    let (_host, address) = start(&yard, "host ants --listen 127.0.0.2:0 --watch");
    assert!(address.starts_with("127.0.0.1:"));
    assert_contains(&get_as(&address, "localhost:1", "/lobby"), "200 OK");
    assert_contains(&get_as(&address, "rebound.example", "/lobby"), "403 Forbidden");
}

#[test]
fn an_export_never_replaces_its_replay_and_can_leave_the_logs_out() {
    let yard = Yard::new();
    yard.json("play ants champion idle --replay m.html");
    yard.assert_fails("export m.html", 2, "would replace the replay");
    let size = |flags| {
        yard.run(&format!("export m.html -o page.html {flags}")).succeeded();
        yard.read("page.html").len()
    };
    assert!(size("--no-logs") < size(""));
}

#[test]
fn an_export_without_logs_does_not_quote_them_in_its_result() {
    let yard = Yard::new();
    yard.write("bot.sh", "echo secret-$0; exit 1");
    yard.json("play ants 'run:sh bot.sh' idle --set rounds=3 --replay m.replay");
    let leaks = |flag| {
        yard.run(&format!("export m.replay -o m.html {flag}")).succeeded();
        let page = yard.read("m.html");
        let parts = page.split(r#"<script type="text/plain""#).skip(1);
        parts.filter_map(|part| part.split(['>', '<']).nth(1)).any(|packed| {
            let bytes = BASE64_STANDARD.decode(packed).unwrap();
            std::io::read_to_string(flate2::read::GzDecoder::new(&*bytes))
                .unwrap()
                .contains("secret-bot")
        })
    };
    assert_eq!(["", "--no-logs"].map(leaks), [true, false]);
}
