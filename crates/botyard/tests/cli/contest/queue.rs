//! The order in which uploads are built and checked.

use std::fs;

use botyard_bots::archive::{Archive, Entry};

use super::server::{PAST_DEADLINE, PUBLIC, RunningContest, SHORT_MATCHES, add_team, lua_printing};
use crate::harness::{TestDir, eventually};

/// A build that outlasts every wait of a test.
const ENDLESS: &str = "sleep 1000";
const BUILD_BEGINS: &str = "building upload";

/// Uploads a Lua bot that has this build, and gives the id of its version.
fn upload_with_build(server: &RunningContest, token: &str, build: &str) -> u64 {
    let files = [
        ("bot.toml".to_owned(), Entry::file(format!("lua = 'main.lua'\nbuild = '{build}'"))),
        ("main.lua".to_owned(), Entry::file(lua_printing(token))),
    ];
    let zip = Archive(files.into()).to_zip();
    server.call("POST /api/games/ao-effect/uploads", token, zip).json()["id"].count()
}

fn status(server: &RunningContest, version: u64) -> String {
    server.json(&format!("/api/versions/{version}"), PUBLIC)["status"].text().to_owned()
}

#[track_caller]
fn wait_for_status(server: &RunningContest, version: u64, expected: &str) {
    eventually(&format!("version {version} is {expected}"), || status(server, version) == expected);
}

fn start(dir: &TestDir) -> RunningContest {
    RunningContest::start(dir, &format!("matches_per_bot = 1\n{SHORT_MATCHES}"))
}

#[test]
#[ignore = "needs bubblewrap"]
fn thirty_slow_builds_hold_up_no_other_team() {
    let dir = TestDir::new();
    let mut server = start(&dir);
    let names = String::from_iter((0..30).map(|number| format!("slow{number} ")));
    for team in dir.json_lines(&format!("team add {names} --data data")) {
        upload_with_build(&server, team["token"].text(), ENDLESS);
    }
    server.process.wait_for("gives way");
    assert_eq!(server.enter_lua(&add_team(&dir, "ada"), &lua_printing(""))["status"], "ready");
    let quick = upload_with_build(&server, &add_team(&dir, "ben"), "true");
    wait_for_status(&server, quick, "ready");
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_later_upload_stops_a_build_and_the_final_does_not_wait_for_that() {
    let dir = TestDir::new();
    let mut server = start(&dir);
    let ada = add_team(&dir, "ada");
    let slow = upload_with_build(&server, &ada, ENDLESS);
    server.process.wait_for(BUILD_BEGINS);
    assert_eq!(server.enter_lua(&ada, &lua_printing(""))["status"], "ready");
    assert_eq!(status(&server, slow), "superseded");
    // What a running build uses stays in the cache.
    eventually("the build has ended", || super::space::cache_entries(&dir, "built") == 0);
    drop(server);

    let server = RunningContest::start(&dir, &format!("{PAST_DEADLINE}\n{SHORT_MATCHES}"));
    server.wait_for_status("/api/finals/ao-effect", 200);
}

#[test]
#[ignore = "needs bubblewrap"]
fn an_upload_is_checked_after_all_if_the_later_one_fails() {
    let dir = TestDir::new();
    let server = start(&dir);
    let ada = add_team(&dir, "ada");
    let good = upload_with_build(&server, &ada, "sleep 1");
    let broken = upload_with_build(&server, &ada, "false");
    wait_for_status(&server, broken, "failed");
    wait_for_status(&server, good, "ready");
}

#[test]
#[ignore = "needs bubblewrap"]
fn matches_go_on_while_a_lost_build_is_made_again() {
    let dir = TestDir::new();
    let server = start(&dir);
    let [ada, ben] = ["ada", "ben"].map(|name| add_team(&dir, name));
    let soon = jiff::Timestamp::now().as_second() + 15;
    let slow_later = format!(r#"sh -c "[ $(date +%s) -lt {soon} ] || {ENDLESS}""#);
    wait_for_status(&server, upload_with_build(&server, &ada, &slow_later), "ready");
    server.enter_lua(&ben, &lua_printing(""));
    drop(server);
    eventually("the build has become slow", || jiff::Timestamp::now().as_second() >= soon);

    fs::remove_dir_all(dir.path(".cache")).unwrap();
    let mut server = start(&dir);
    server.call("POST /api/challenges", &ada, r#"{"opponents":[1]}"#).page();
    server.process.wait_for(BUILD_BEGINS);
    assert_eq!(server.challenge(&ben, 1).items().len(), 2);
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_match_is_played_once_its_lost_build_has_been_made_again() {
    let dir = TestDir::new();
    let server = start(&dir);
    let ada = add_team(&dir, "ada");
    wait_for_status(&server, upload_with_build(&server, &ada, "true"), "ready");
    drop(server);

    fs::remove_dir_all(dir.path(".cache")).unwrap();
    assert_eq!(start(&dir).challenge(&ada, 1).items().len(), 2);
}
