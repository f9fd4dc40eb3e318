//! The ladder, challenges and the final.

#[cfg(unix)]
use rustix::process::Signal;
use serde_json::json;

use super::server::{
    PAST_DEADLINE, PUBLIC, RunningContest, SHORT_MATCHES, add_team, lua_printing, organiser_token,
};
use crate::harness::{Json, NatsServer, TestDir, assert_contains, eventually};

/// Adds a team with a bot that is ready to play, and gives its token.
fn enter_team(dir: &TestDir, server: &RunningContest, name: &str) -> String {
    let token = add_team(dir, name);
    assert_eq!(server.enter_lua(&token, &lua_printing(""))["status"], "ready");
    token
}

fn rated_matches(server: &RunningContest, name: &str) -> u64 {
    let row = server.ladder_row("ao-effect", name);
    row["wins"].count() + row["draws"].count() + row["losses"].count()
}

/// Whether no match is waiting, and the ladder counts all that were played.
fn is_all_rated(server: &RunningContest) -> bool {
    let rated = server.json("/api/ladders/ao-effect", PUBLIC)["matches"].count();
    let metrics = server.get("/metrics", PUBLIC).page();
    let played = format!("botyard_matches_total{{game=\"ao-effect\"}} {rated}\n");
    metrics.contains(&played) && metrics.contains("waiting_matches 0")
}

/// Checks that a server, once it listened, logged something and only JSON.
fn assert_log_is_json(log: &str) {
    let from_listening = log.lines().skip_while(|line| !line.starts_with("listening"));
    let records: Vec<_> = from_listening.skip(1).map(Json::parse).collect();
    assert!(!records.is_empty(), "{log}");
}

#[test]
#[cfg(target_os = "linux")]
fn the_ladder_gives_every_bot_its_share_and_rates_no_challenge() {
    let dir = TestDir::new();
    let server = RunningContest::start(&dir, &format!("matches_per_bot = 10\n{SHORT_MATCHES}"));
    let ada = enter_team(&dir, &server, "ada");
    enter_team(&dir, &server, "ben");
    eventually("all is played and rated", || {
        let has_its_share = |name| rated_matches(&server, name) >= 10;
        ["ada", "ben", "champion"].into_iter().all(has_its_share) && is_all_rated(&server)
    });
    let row = server.ladder_row("ao-effect", "ada");
    let champion = server.ladder_row("ao-effect", "champion");
    assert!(row["low"].number() < row["high"].number(), "{row}");
    assert!(champion["low"].number() < champion["high"].number(), "{champion}");
    assert_eq!(server.ladder_row("ao-effect", "greedy")["rating"], 1600.0);
    let version = server.json(&format!("/api/versions/{}", row["version"].count()), PUBLIC);
    assert!(version["history"][0]["rating"].number().is_finite());

    let played = server.challenge(&ada, champion["version"].count());
    assert_eq!(played.column("kind"), ["challenge", "challenge"]);
    let against_itself = json!({"opponents": [row["version"].count()]}).to_string();
    assert_eq!(server.call("POST /api/challenges", &ada, against_itself).status, 400);
    server.process.signal(Signal::TERM);
    assert_log_is_json(&server.process.finish().succeeded().stderr);

    let other_settings = SHORT_MATCHES.replace("6s", "7s");
    let server = RunningContest::start(&dir, &format!("{PAST_DEADLINE}\n{other_settings}"));
    assert_eq!(rated_matches(&server, "ada"), 0);
}

#[test]
fn at_the_deadline_uploads_close_and_the_final_is_played() {
    const FINAL: &str = "/api/finals/ao-effect";
    let dir = TestDir::new();
    let before = RunningContest::start(&dir, SHORT_MATCHES);
    let [ada, ..] = ["ada", "=1+1", "<b>", "gone"].map(|name| enter_team(&dir, &before, name));
    let organiser = organiser_token(&dir);
    assert_eq!(before.call("PUT /api/teams/4/withdrawn", &organiser, "true").status, 204);
    assert_eq!(before.get(FINAL, PUBLIC).status, 404);
    drop(before);

    let config = format!("{PAST_DEADLINE}\nfinal_games = 2\n{SHORT_MATCHES}");
    let server = RunningContest::start(&dir, &config);
    assert_contains(&server.upload_lua(&ada, &lua_printing("")).text(), "the deadline has passed");
    server.wait_for_status(FINAL, 200);
    eventually("the final is over", || server.json(FINAL, PUBLIC)["unplayed"] == 0);
    let draws = || server.json(FINAL, PUBLIC)["standings"].column("draws");
    let page = |path: &str| server.get(path, PUBLIC).page();
    assert_eq!(server.json(FINAL, PUBLIC)["matches"], 3 * 2 * 2);
    assert_eq!(draws(), [8, 8, 8]);
    assert_contains(&page(&format!("{FINAL}/standings.csv")), "\n'=1+1,1,");
    assert_eq!(page(&format!("{FINAL}/matches.csv")).lines().count(), 1 + 2 * 12);

    assert_eq!(server.call("PUT /api/teams/3/withdrawn", &organiser, "true").status, 204);
    eventually("its matches count no more", || draws() == [4, 4]);
    assert_eq!(server.call("PUT /api/teams/3/withdrawn", &organiser, "false").status, 204);
    eventually("its name is shown", || page("/ladders/ao-effect").contains("&lt;b&gt;"));
    assert!(!page("/ladders/ao-effect").contains("<b>"));
}

#[test]
fn a_final_keeps_its_settings() {
    let dir = TestDir::new();
    let before = RunningContest::start(&dir, SHORT_MATCHES);
    enter_team(&dir, &before, "ada");
    enter_team(&dir, &before, "ben");
    drop(before);

    let config = format!("{PAST_DEADLINE}\nfinal_games = 1000\n{SHORT_MATCHES}");
    let server = RunningContest::start(&dir, &config);
    server.wait_for_status("/api/finals/ao-effect", 200);
    drop(server);
    dir.write("data/contest.toml", config.replace("6s", "7s"));
    dir.assert_fails("serve --data data --listen 0", 2, "has begun with other settings");
}

#[test]
fn the_oldest_replays_make_room() {
    let dir = TestDir::new();
    let server = RunningContest::start(&dir, &format!("replay_space = '1MB'\n{SHORT_MATCHES}"));
    let token = add_team(&dir, "ada");
    let noise = "for _ = 1, 4000 do print(math.random(1 << 40)) end";
    server.enter_lua(&token, &format!("{noise}\n{}", lua_printing("")));
    server.wait_for_status("/api/matches/1/replay", 410);
    assert_eq!(server.json("/api/matches/1", PUBLIC)["has_replay"], false);
    assert_eq!(server.json("/api/versions/5/matches", PUBLIC)[0]["has_replay"], true);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs NATS"]
fn a_fleet_plays_the_ladder() {
    let dir = TestDir::new();
    let nats = NatsServer::start("");
    dir.write("data/contest.toml", SHORT_MATCHES);
    let server = RunningContest::start_with(&dir, "", &format!("--nats {}", nats.url));
    enter_team(&dir, &server, "ada");
    let _worker = nats.worker();
    server.wait_until_rated("ao-effect", "ada");
    assert_eq!(server.get("/api/matches/1/replay", PUBLIC).status, 200);
    server.process.signal(Signal::TERM);
    server.process.finish().succeeded();
    nats.assert_empty();
}
