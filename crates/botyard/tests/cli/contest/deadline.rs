//! Uploads around the deadline, and moving it.

use std::io::Write;
use std::net::TcpStream;
use std::time::Duration;

use jiff::Timestamp;
use serde_json::json;

use super::server::{PUBLIC, RunningContest, SHORT_MATCHES, add_team, organiser_token};
use crate::harness::{TestDir, assert_contains, eventually, exchange};

/// An upload of which all but the last byte has been sent.
struct SlowUpload(TcpStream);

impl SlowUpload {
    /// Returns once the server is reading the body.
    fn begin(server: &RunningContest, token: &str, code: &str) -> Self {
        Self::begin_on(server.connect(), token, code)
    }

    fn begin_on(mut stream: TcpStream, token: &str, code: &str) -> Self {
        let head = format!(
            "POST /api/games/ao-effect/uploads?file=bot.lua HTTP/1.1\r\nHost: localhost\r\n\
             Authorization: Bearer {token}\r\nConnection: close\r\nExpect: 100-continue\r\n\
             Content-Length: {}\r\n\r\n",
            code.len() + 1
        );
        stream.write_all(head.as_bytes()).unwrap();
        stream.peek(&mut [0]).unwrap();
        stream.write_all(code.as_bytes()).unwrap();
        Self(stream)
    }

    fn finish(self) -> String {
        exchange(self.0, "\n")
    }
}

fn set_deadline(server: &RunningContest, organiser: &str, deadline: Option<Timestamp>) {
    server.call("PUT /api/deadline", organiser, json!(deadline).to_string()).page();
}

fn greedy(dir: &TestDir) -> String {
    dir.stdout("bot ao-effect greedy")
}

fn entrants(server: &RunningContest) -> Vec<String> {
    server.wait_for_status("/api/finals/ao-effect", 200);
    let rows = server.json("/api/finals/ao-effect", PUBLIC)["standings"].clone();
    let mut names = Vec::from_iter(rows.items().iter().map(|row| row["name"].text().to_owned()));
    names.sort();
    names
}

#[test]
fn an_upload_counts_from_when_it_began_and_the_final_waits_for_it() {
    let dir = TestDir::new();
    let server = RunningContest::start(&dir, &format!("final_games = 1\n{SHORT_MATCHES}"));
    let [ada, ben, cy, di] = ["ada", "ben", "cy", "di"].map(|name| add_team(&dir, name));
    let (organiser, code) = (organiser_token(&dir), greedy(&dir));
    server.enter_lua(&ada, &code);
    let [slow, mut impatient] = [&ben, &di].map(|token| SlowUpload::begin(&server, token, &code));
    let opened_in_time = server.connect();
    let deadline = Timestamp::now();
    set_deadline(&server, &organiser, Some(deadline));

    let late = SlowUpload::begin_on(opened_in_time, &cy, &code);
    assert_contains(&late.finish(), "the deadline has passed");
    // The server looks twice a second whether the final can begin.
    std::thread::sleep(Duration::from_millis(1500));
    assert_eq!(server.get("/api/finals/ao-effect", PUBLIC).status, 404);

    // This team does not wait for the answer.
    impatient.0.write_all(b"\n").unwrap();
    impatient.0.shutdown(std::net::Shutdown::Write).unwrap();
    assert_contains(&slow.finish(), "201 Created");
    assert_eq!(entrants(&server), ["ada", "ben", "di"]);
    let created = server.json("/api/me", &ben)["versions"][0]["created"].text().parse().unwrap();
    assert!(deadline >= created);
}

#[test]
fn an_upload_that_outlasts_the_grace_is_refused_with_the_reason() {
    let dir = TestDir::new();
    let server = RunningContest::start(&dir, &format!("upload_grace = '1ms'\n{SHORT_MATCHES}"));
    let (organiser, ada) = (organiser_token(&dir), add_team(&dir, "ada"));
    let slow = SlowUpload::begin(&server, &ada, &greedy(&dir));
    set_deadline(&server, &organiser, Some(Timestamp::now()));
    std::thread::sleep(Duration::from_millis(2));

    assert_contains(&slow.finish(), "the upload began in time, but was not whole");
    server.wait_for_status("/api/finals/ao-effect", 200);
    assert_eq!(server.json("/api/me", &ada)["versions"], json!([]));
}

#[test]
fn a_slow_upload_does_not_take_over_from_one_that_was_begun_after_it() {
    let dir = TestDir::new();
    let server = RunningContest::start(&dir, SHORT_MATCHES);
    let (ada, code) = (add_team(&dir, "ada"), greedy(&dir));
    let slow = SlowUpload::begin(&server, &ada, &code);
    server.enter_lua(&ada, &code);
    assert_contains(&slow.finish(), r#""status":"superseded""#);
}

#[test]
fn a_forgotten_config_does_not_open_a_closed_contest() {
    let dir = TestDir::new();
    dir.write("closed.toml", format!("deadline = 2000-01-01T00:00:00Z\n{SHORT_MATCHES}"));
    drop(RunningContest::start_with(&dir, "", "--config closed.toml"));
    dir.run("serve --data data --listen 0").assert_failed(2, "it was last served with --config");

    dir.write("data/contest.toml", SHORT_MATCHES);
    drop(RunningContest::start_with(&dir, "", "--config data/contest.toml"));
    assert!(
        RunningContest::start_with(&dir, "", "").json("/api/contest", PUBLIC)["deadline"].is_null()
    );
}

#[test]
fn a_team_has_only_so_many_uploads_under_way() {
    let dir = TestDir::new();
    let server = RunningContest::start(&dir, SHORT_MATCHES);
    let [ada, ben] = ["ada", "ben"].map(|name| add_team(&dir, name));
    let under_way = [(); 6].map(|()| SlowUpload::begin(&server, &ada, "print()"));
    assert_contains(&server.upload_lua(&ada, "print()").text(), "uploads of your team are under");
    assert_eq!(server.upload_lua(&ben, "print()").status, 201);

    drop(under_way);
    eventually("the places are free", || server.upload_lua(&ada, "print()").status == 201);
}

#[test]
fn the_deadline_that_was_changed_last_holds_after_a_restart() {
    let dir = TestDir::new();
    let with_year = |year| format!("deadline = {year}-01-01T00:00:00Z\n{SHORT_MATCHES}");
    let deadline_with = |year| {
        let server = RunningContest::start(&dir, &with_year(year));
        server.json("/api/contest", PUBLIC)["deadline"].clone()
    };
    let organiser = organiser_token(&dir);
    for moved in [None, Some("2095-01-01T00:00:00Z".parse().unwrap())] {
        set_deadline(&RunningContest::start(&dir, &with_year(2090)), &organiser, moved);
        assert_eq!(deadline_with(2090), json!(moved));
    }
    assert_eq!(deadline_with(2091), "2091-01-01T00:00:00Z");
    assert_eq!(deadline_with(2090), "2090-01-01T00:00:00Z");

    let server = RunningContest::start(&dir, &with_year(2090));
    dir.write("data/contest.toml", with_year(2092));
    set_deadline(&server, &organiser, None);
    drop(server);
    assert!(deadline_with(2092).is_null());
}

#[test]
fn a_finished_final_is_whole_when_its_deadline_comes_back() {
    let dir = TestDir::new();
    let config = format!("final_games = 1\nmatches_per_bot = 1\n{SHORT_MATCHES}");
    let server = RunningContest::start(&dir, &config);
    let [ada, ben] = ["ada", "ben"].map(|name| add_team(&dir, name));
    let (organiser, code) = (organiser_token(&dir), greedy(&dir));
    server.enter_lua(&ada, &code);
    server.enter_lua(&ben, &code);
    let deadline = Some(Timestamp::now());
    set_deadline(&server, &organiser, deadline);
    server.wait_for_status("/api/finals/ao-effect", 200);
    let read_final = |server: &RunningContest| server.json("/api/finals/ao-effect", PUBLIC);
    eventually("the final is played", || read_final(&server)["unplayed"] == 0);
    let finished = read_final(&server);

    set_deadline(&server, &organiser, None);
    drop(server);
    let server = RunningContest::start(&dir, &config);
    server.enter_lua(&ada, &code);
    server.wait_until_rated("ao-effect", "ada");
    set_deadline(&server, &organiser, deadline);
    // The ratings are looked at three times a second.
    std::thread::sleep(Duration::from_secs(1));
    assert_eq!(read_final(&server), finished);
}
