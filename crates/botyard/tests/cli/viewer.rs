//! The viewer's commands and its server. The pages themselves are tested in `../browser`.

use std::io::Write;
use std::net::TcpStream;

use rustix::process::Signal;
use serde_json::json;

use crate::harness::{
    BOTYARD, Gate, Json, NO_HURRY, RunningCommand, SHORT_TIMEOUT, TestDir, assert_contains,
    exchange, repository, run_to_end, wait_for_some,
};

/// Starts a `botyard` command that opens a viewer, and gives the viewer's address too.
fn start_viewer(dir: &TestDir, arguments: &str) -> (RunningCommand, String) {
    let mut command = dir.command(&format!("botyard {arguments}"));
    command.env("DISPLAY", "").env("WAYLAND_DISPLAY", "");
    let mut running = RunningCommand::new(command);
    let url = running.wait_for("watch at http://");
    (running, url.trim_end_matches('/').to_owned())
}

/// The whole reply to a GET request that names this `host` in its header.
fn get_as(address: &str, host: &str, path: &str) -> String {
    let request = format!("GET {path} HTTP/1.0\r\nHost: {host}\r\n\r\n");
    exchange(TcpStream::connect(address).unwrap(), &request)
}

/// What the viewer's server has at this path of its first match.
fn fetch(address: &str, path: &str) -> Json {
    let reply = get_as(address, address, &format!("/matches/1/{path}"));
    let (_, body) = reply.split_once("\r\n\r\n").unwrap();
    Json::parse(body)
}

fn whole_timeline(address: &str) -> Json {
    wait_for_some("the end of the match", || {
        let timeline = fetch(address, "timeline");
        let has_ended = !timeline.is_null() && !timeline["ending"].is_null();
        has_ended.then_some(timeline)
    })
}

fn run_in_browser(script: &str) {
    run_in("chromium", script);
}

fn run_in(browser: &str, script: &str) {
    let dir = TestDir::new();
    let mut node = dir.command("node --test");
    node.arg(repository().join("crates/botyard/tests/browser").join(script));
    node.env("BOTYARD", BOTYARD).env("TEST_BROWSER", browser);
    let output = run_to_end(node);
    assert_eq!(output.code, Some(0), "{}{}", output.stdout, output.stderr);
}

#[test]
#[ignore = "needs Chromium, and `npm install`"]
fn the_pages_work_in_a_browser() {
    run_in_browser("viewer.test.mjs");
}

#[test]
#[ignore = "needs Chromium, and `npm install`"]
fn the_viewer_shows_what_the_transcript_says() {
    run_in_browser("moments.test.mjs");
}

#[test]
#[ignore = "needs Chromium, and `npm install`"]
fn the_viewers_controls_suit_a_newcomer() {
    run_in_browser("controls.test.mjs");
}

#[test]
#[ignore = "needs Chromium, Firefox, and `npm install`"]
fn a_gradings_pages_work_in_both_browsers() {
    run_in_browser("grading.test.mjs");
    run_in("firefox", "grading.test.mjs");
}

#[test]
#[ignore = "needs Firefox, and `npm install`"]
fn the_viewer_works_in_firefox() {
    for script in ["viewer.test.mjs", "moments.test.mjs", "controls.test.mjs"] {
        run_in("firefox", script);
    }
}

#[test]
#[ignore = "needs Chromium, bubblewrap, Python, zip, and `npm install`"]
fn a_tournament_and_a_contest_work_in_a_browser() {
    run_in_browser("contest.test.mjs");
}

#[test]
#[ignore = "needs Chromium, Caddy, OpenSSL, and `npm install`"]
fn a_contests_forms_work_in_a_browser_behind_a_proxy() {
    run_in_browser("forms.test.mjs");
}

#[test]
#[ignore = "needs Chromium, bubblewrap, Python, zip, and `npm install`"]
fn a_contests_site_works_in_a_browser() {
    run_in_browser("site.test.mjs");
}

#[test]
#[ignore = "needs Chromium, and `npm install`"]
fn a_contests_pages_refresh_themselves_in_a_browser() {
    run_in_browser("live.test.mjs");
}

#[test]
#[ignore = "needs Chromium, and `npm install`"]
fn a_hosts_projector_page_works_in_a_browser() {
    run_in_browser("projector.test.mjs");
}

#[test]
#[ignore = "needs Chromium, and `npm install`"]
fn a_report_follows_its_folder_and_leads_to_its_matches_in_a_browser() {
    run_in_browser("report-live.test.mjs");
}

#[test]
#[ignore = "needs Chromium, and `npm install`"]
fn students_watch_their_own_matches_in_a_browser() {
    run_in_browser("students.test.mjs");
}

#[test]
#[ignore = "needs Chromium, and `npm install`"]
fn a_reports_brackets_and_tables_agree_with_the_results_in_a_browser() {
    run_in_browser("report-tables.test.mjs");
}

#[test]
#[ignore = "needs Chromium, and `npm install`"]
fn a_report_says_why_a_bot_did_badly_in_a_browser() {
    run_in_browser("report-bots.test.mjs");
}

#[test]
#[ignore = "needs Chromium, and `npm install`"]
fn packed_frames_and_requests_are_exact_in_a_browser() {
    run_in_browser("packing.test.mjs");
}

#[test]
fn the_demo_prints_its_result_and_its_address_and_ends_on_ctrl_c() {
    let dir = TestDir::new();
    let (mut demo, address) = start_viewer(&dir, "demo");
    let ending = &whole_timeline(&address)["ending"];
    assert_contains(ending["reason"].text(), "champion is ahead of ");
    demo.wait_for("stays open");
    demo.signal(Signal::INT);
    assert_contains(&demo.finish().succeeded().stdout, "champion wins (ants");
}

fn without(message: Json, field: &str) -> serde_json::Value {
    let mut message = json!(message);
    message.as_object_mut().unwrap().remove(field).unwrap();
    message
}

#[test]
fn a_live_match_shows_just_what_its_replay_does() {
    let dir = TestDir::new();
    let matches = [
        "ants 'run:test_hive --fault close' champion --set rounds=99",
        "empire 'run:test_player --fault server-error' 'stdio:botyard bot empire champion --stdio'",
        "ao-effect champion greedy --set wait=1s --set duration=60s",
    ];
    let real_paths = ["scenes/0", "seats/0/0", "seats/1/0"];
    let edge_paths = ["scenes/1", "seats/0/1", "seats/9/0", "scenes/99999999999999999"];
    for arguments in matches {
        let play = format!("play {arguments} --seed 1 {NO_HURRY} --watch --replay m.replay");
        let (mut playing, live) = start_viewer(&dir, &play);
        playing.wait_for("stays open");
        let (_viewing, stored) = start_viewer(&dir, "view m.replay");
        let timelines =
            [&live, &stored].map(|address| without(whole_timeline(address), "revision"));
        assert_eq!(timelines[0], timelines[1]);
        let headers = [&live, &stored].map(|address| without(fetch(address, "header"), "isLive"));
        assert_eq!(headers[0], headers[1]);
        for path in real_paths {
            assert!(!fetch(&live, path).is_null(), "{arguments}: {path}");
        }
        for path in real_paths.iter().chain(&edge_paths) {
            assert_eq!(fetch(&live, path), fetch(&stored, path), "{arguments}: {path}");
        }
        let drawn = format!("{}{}", fetch(&live, "seats/0/0"), fetch(&live, "seats/1/0"));
        assert_contains(&drawn, r#""color":"seagreen""#);
    }
}

#[test]
fn timeouts_and_errors_are_marked() {
    let dir = TestDir::new();
    let bots = "'run:test_hive --fault ignore' 'run:test_hive --fault garbage --rounds 5'";
    dir.json(&format!("play ants {bots} --set rounds=9 {SHORT_TIMEOUT} --replay m.replay"));
    let (_viewer, address) = start_viewer(&dir, "view m.replay");
    let expected = json!([[2, "timeout", 0], [4, "error", 1], [4, "elimination", 1]]);
    assert_eq!(whole_timeline(&address)["marks"], expected);
}

#[test]
fn a_spectator_that_never_reads_holds_up_nothing() {
    let dir = TestDir::new();
    // The hive starts only once the spectator has stalled.
    let mut gate = Gate::new(&dir);
    dir.write("hive.sh", gate.script("test_hive"));
    let play = format!("play ants 'run:sh hive.sh' greedy --set rounds=3000 {NO_HURRY} --watch");
    let (mut playing, address) = start_viewer(&dir, &play);
    let mut stalled = TcpStream::connect(&address).unwrap();
    stalled.write_all("GET /matches/1/ HTTP/1.1\r\n\r\n".repeat(300).as_bytes()).unwrap();
    gate.open();
    playing.wait_for("stays open");
    assert_eq!(whole_timeline(&address)["frames"].items().len(), 3001);
}

#[test]
fn a_hosts_viewer_stays_on_loopback_and_answers_to_no_other_name() {
    let dir = TestDir::new();
    let (_host, address) = start_viewer(&dir, "host ants --listen 127.0.0.2:0 --watch");
    assert!(address.starts_with("127.0.0.1:"));
    assert_contains(&get_as(&address, "localhost:1", "/lobby"), "200 OK");
    assert_contains(&get_as(&address, "rebound.example", "/lobby"), "403 Forbidden");
}
