//! A small game for two players gets every command from its one line in the registry.
//!
//! The program `with_nim` is Botyard with the game of `examples/with_nim/nim.rs`.

use crate::contest::server::{PUBLIC, RunningContest, add_team};
use crate::harness::{
    Json, NO_HURRY, NatsServer, TestDir, assert_contains, assert_flawless, assert_status, digests,
    repository,
};

fn nim_dir() -> TestDir {
    TestDir::with_program("with_nim")
}

/// Writes a `stdio` bot that answers every request with this line, and gives its spec.
fn bot_answering(dir: &TestDir, name: &str, answer: &str) -> String {
    let script = format!("#!/bin/sh\nwhile read -r request; do echo '{answer}'; done\n");
    dir.write_executable(&format!("{name}/bot.sh"), &script);
    dir.write(&format!("{name}/bot.toml"), "run = './bot.sh'\nprotocol = 'stdio'\n");
    name.to_owned()
}

fn one_at_a_time(dir: &TestDir) -> String {
    bot_answering(dir, "one", r#"{"take":1}"#)
}

fn failed_steps(report: &Json) -> Vec<&Json> {
    report["checks"].items().iter().filter(|step| step["ok"] == false).collect()
}

#[test]
fn the_whole_game_has_under_200_lines() {
    let path = repository().join("crates/botyard/examples/with_nim/nim.rs");
    assert!(std::fs::read_to_string(path).unwrap().lines().count() < 200);
}

#[test]
fn a_match_is_played_stored_verified_and_exported() {
    let dir = nim_dir();
    let bot = one_at_a_time(&dir);
    let result =
        dir.json(&format!("play nim {bot} champion --seed 3 --replay m.replay {NO_HURRY}"));
    assert_eq!(result["players"].column("rank"), [2, 1]);
    assert_eq!(result["players"].column("score"), [-1, 1]);
    assert_flawless(&result, 0);
    assert_eq!(dir.json("verify m.replay")["digest"], result["digest"]);
    assert_contains(&dir.stdout("verify m.replay"), "champion is ahead of one by score, 1 to -1.");
    dir.run("export m.replay").succeeded();
    assert_contains(&dir.read("m.html"), "<title>nim");
}

#[test]
fn the_shared_seat_judges_its_faults() {
    let dir = nim_dir();
    let play = |bot: &str, flags: &str| dir.json(&format!("play nim {bot} random {flags}"));
    let greedy = bot_answering(&dir, "four", r#"{"take":4}"#);
    let cause = "removed in turn 1: take 1 to 3 sticks, not 4";
    assert_status(&play(&greedy, NO_HURRY), 0, "invalid", cause);
    assert_status(&play("stdio:false", NO_HURRY), 0, "crashed", "exited with status 1");
    let silent = play("'stdio:sleep 600'", "--set startup=50ms --set timeout=50ms");
    assert_status(&silent, 0, "timeout", "missed a turn: no reply within 50ms");
    assert_eq!(silent["players"].column("rank"), [2, 1]);
    let table = dir.stdout(&format!("play nim {greedy} random {NO_HURRY}"));
    assert_contains(&table, "random is ahead because four was removed.");
}

#[test]
fn a_transcript_and_a_rerun_have_the_seats_own_requests() {
    let dir = nim_dir();
    let bot = one_at_a_time(&dir);
    dir.json(&format!("play nim champion {bot} --seed 3 --replay m.replay {NO_HURRY}"));
    let entries = dir.json_lines("transcript m.replay --seat 1");
    assert_eq!(entries[0]["title"], "turn 2");
    assert_eq!(entries[0]["reply"], r#"{"take":1}"#);
    assert_contains(entries[0]["wire"].text(), r#"{"sticks":"#);

    let same = dir.json(&format!("rerun m.replay --seat 1 {bot}"));
    assert_eq!(same["requests"], entries.len() - 1);
    assert_eq!(same["differences"], 0);
    let other = bot_answering(&dir, "two", r#"{"take":2}"#);
    let changed = dir.json(&format!("rerun m.replay --seat 1 {other} --stop-at 2"));
    assert_eq!(changed["first_difference"]["answer"], r#"{"take":2}"#);
    assert_eq!(dir.json("rerun m.replay --seat 0 champion")["differences"], 0);
}

#[test]
fn a_check_passes_a_good_bot_and_explains_a_bad_one() {
    let dir = nim_dir();
    let check = |bot: &str| {
        let output = dir.run(&format!("check nim stdio:{bot}/bot.sh {NO_HURRY} --json"));
        Json::parse(&output.stdout)
    };
    let report = check(&one_at_a_time(&dir));
    assert_eq!(report["ok"], true);
    let steps = ["starts", "answers a request", "answers request after request"];
    assert_eq!(report["checks"].column("name").items()[..3], steps);

    let report = check(&bot_answering(&dir, "four", r#"{"take":4}"#));
    assert_contains(failed_steps(&report)[0]["problem"].text(), "take 1 to 3 sticks, not 4");
    let report = check(&bot_answering(&dir, "python", r#"{'\''take'\'': 1}"#));
    assert_contains(failed_steps(&report)[0]["cure"].text(), "json.dumps");
}

#[test]
fn a_tournament_ranks_its_bots() {
    let dir = nim_dir();
    let bot = one_at_a_time(&dir);
    let flags = format!("--games 6 --seed 1 --no-sandbox --out cup {NO_HURRY}");
    let result = dir.json(&format!("tournament nim {bot} random champion {flags}"));
    assert_eq!(result["standings"][0]["name"], "champion");
    assert_eq!(result["standings"].column("faults"), [0, 0, 0]);
    dir.json("verify cup/replays/match-000001.replay");
}

#[test]
fn what_the_game_lacks_is_refused_with_the_reason() {
    let dir = nim_dir();
    dir.assert_fails("play nim random", 2, "nim takes 2 players, not 1");
    dir.assert_fails(
        "play nim random greedy",
        2,
        "unknown bot `greedy`; choose from random, champ",
    );
    dir.assert_fails("host nim", 2, "nim has no way for bots to join");
    dir.assert_fails("new nim my-bot", 2, "nim has no starter bots");
    dir.assert_fails("new nim my-bot --lang python", 2, "nim has no starter bots");
    dir.assert_fails("bot nim random", 2, "nim's built-in bots cannot run as programs");
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_contest_checks_and_rates_an_upload() {
    let dir = nim_dir();
    let config = "matches_per_bot = 6\n[games.nim]\nsettings = { timeout = '60s' }\n";
    let server = RunningContest::start(&dir, config);
    let token = add_team(&dir, "ada");
    server.submit(&dir, &token, &format!("nim {}", one_at_a_time(&dir))).succeeded();
    server.wait_until_rated("nim", "ada");
    let ladder = server.json("/api/ladders/nim", PUBLIC);
    assert_eq!(ladder["standings"].items().len(), 3, "{ladder}");
    assert_contains(&server.get("/rules/nim", PUBLIC).page(), ", and reply <code>");
    server.wait_for_status("/matches/1/", 200);
}

#[test]
#[ignore = "needs NATS and bubblewrap"]
fn a_worker_plays_it_as_this_machine_does() {
    let dir = nim_dir();
    let nats = NatsServer::start("");
    let _worker = nats.worker_in(nim_dir(), &[]);
    let bot = one_at_a_time(&dir);
    let tournament = format!("tournament nim {bot} random champion --games 2 --seed 5 {NO_HURRY}");
    dir.json(&format!("{tournament} --out remote --nats {}", nats.url));
    dir.json(&format!("{tournament} --out local"));
    assert_eq!(digests(&dir, "remote"), digests(&dir, "local"));
}
