//! The ladder, challenges and the final.

use rustix::process::Signal;
use serde_json::{Value, json};

use super::{BRIEF, Contest, add_team, lua};
use crate::fleet::Nats;
use crate::tournament::column;
use crate::yard::{Yard, assert_contains, eventually};

fn enter<const N: usize>(yard: &Yard, contest: &Contest, names: [&str; N]) -> [String; N] {
    names.map(|name| {
        let token = add_team(yard, name);
        assert_eq!(
            contest.checked(&token, &contest.upload_lua(&token, &lua("")))["status"],
            "ready"
        );
        token
    })
}

fn matches(row: &Value) -> u64 {
    ["wins", "draws", "losses"].iter().filter_map(|key| row[key].as_u64()).sum()
}

#[test]
fn the_ladder_gives_every_bot_its_share_and_rates_no_challenge() {
    let yard = Yard::new();
    let contest = Contest::start(&yard, &format!("matches_per_bot = 10\n{BRIEF}"));
    let ladder = || contest.get("/api/ladders/ao-effect", "");
    assert_eq!(column(&ladder(), "rating"), json!([2400.0, 1600.0, 800.0, 500.0]));
    let [ada, _] = enter(&yard, &contest, ["ada", "ben"]);
    let metrics = || contest.call("GET /metrics", "", "").text();
    eventually("all is played and rated", || {
        let played =
            format!("botyard_matches_total{{game=\"ao-effect\"}} {}\n", ladder()["matches"]);
        let are_served =
            ["ada", "ben"].iter().all(|name| matches(&contest.row("ao-effect", name)) >= 10);
        are_served && metrics().contains(&played) && metrics().contains("waiting_matches 0")
    });
    let (row, champion) = (contest.row("ao-effect", "ada"), contest.row("ao-effect", "champion"));
    assert!(row["low"].as_f64() < row["high"].as_f64() && champion["rating"] == 2400.0);
    assert!(
        contest.get(&format!("/api/versions/{}", row["version"]), "")["history"][0]["rating"]
            .is_number()
    );
    let played = contest.challenge(&ada, &champion["version"]);
    assert!(played.len() == 2 && played.iter().all(|it| it["kind"] == "challenge"));
    assert_eq!(
        contest
            .call("POST /api/challenges", &ada, json!({"opponents": [row["version"]]}).to_string())
            .status,
        400
    );

    contest.server.signal(Signal::TERM);
    let log = contest.server.finish().succeeded().stderr;
    assert!(
        log.lines()
            .skip_while(|it| !it.starts_with("listening"))
            .skip(1)
            .all(|it| serde_json::from_str::<Value>(it).is_ok())
    );
    let other_terms = Contest::start(
        &yard,
        &format!("deadline = 2000-01-01T00:00:00Z\n{}", BRIEF.replace("6s", "7s")),
    );
    assert_eq!(matches(&other_terms.row("ao-effect", "ada")), 0);
}

#[test]
fn at_the_deadline_uploads_close_and_the_final_is_played() {
    let yard = Yard::new();
    let before = Contest::start(&yard, BRIEF);
    let [ada, ..] = enter(&yard, &before, ["ada", "=1+1", "<b>", "gone"]);
    let organiser = yard.json("admin token --data data")["token"].clone();
    assert_eq!(
        before.call("PUT /api/teams/4/withdrawn", organiser.as_str().unwrap(), "true").status,
        204
    );
    assert_eq!(before.call("GET /api/finals/ao-effect", "", "").status, 404);
    drop(before);

    let contest = Contest::start(
        &yard,
        &format!("deadline = 2000-01-01T00:00:00Z\nfinal_games = 2\n{BRIEF}"),
    );
    assert_contains(&contest.upload_lua(&ada, &lua("")).text(), "the deadline has passed");
    let get = |path| contest.call(&format!("GET {path}"), "", "").text();
    eventually("it is over", || get("/api/finals/ao-effect").contains(r#""unplayed":0"#));
    let result = contest.get("/api/finals/ao-effect", "");
    assert_eq!(
        (&result["matches"], column(&result, "draws")),
        (&json!(3 * 2 * 2), json!([8, 8, 8]))
    );
    assert_contains(&get("/api/finals/ao-effect/standings.csv"), "\n'=1+1,1,");
    assert_eq!(get("/api/finals/ao-effect/matches.csv").lines().count(), 1 + 2 * 12);
    assert_eq!(
        contest.call("PUT /api/teams/3/withdrawn", organiser.as_str().unwrap(), "true").status,
        204
    );
    eventually("its matches count no more", || {
        column(&contest.get("/api/finals/ao-effect", ""), "draws") == json!([4, 4])
    });
    assert_eq!(
        contest.call("PUT /api/teams/3/withdrawn", organiser.as_str().unwrap(), "false").status,
        204
    );
    assert!(
        get("/ladders/ao-effect").contains("&lt;b&gt;")
            && !get("/ladders/ao-effect").contains("<b>")
    );
}

#[test]
fn a_final_keeps_its_settings() {
    let yard = Yard::new();
    enter(&yard, &Contest::start(&yard, BRIEF), ["ada", "ben"]);
    let config = format!("deadline = 2000-01-01T00:00:00Z\nfinal_games = 1000\n{BRIEF}");
    let contest = Contest::start(&yard, &config);
    eventually("it has begun", || contest.call("GET /api/finals/ao-effect", "", "").status == 200);
    drop(contest);
    yard.write("data/contest.toml", config.replace("6s", "7s"));
    yard.assert_fails("serve --data data --listen 0", 2, "has begun with other settings");
}

#[test]
fn the_oldest_replays_make_room() {
    let yard = Yard::new();
    let contest = Contest::start(&yard, &format!("replay_space = '1MB'\n{BRIEF}"));
    let token = add_team(&yard, "ada");
    let noise = "for _ = 1, 4000 do print(math.random(1 << 40)) end";
    contest.checked(&token, &contest.upload_lua(&token, &format!("{noise}\n{}", lua(""))));
    eventually("it is pruned", || contest.call("GET /api/matches/1/replay", "", "").status == 410);
    assert_eq!(contest.get("/api/matches/1", "")["has_replay"], false);
    assert_eq!(contest.get("/api/versions/5/matches", "")[0]["has_replay"], true);
}

#[test]
#[ignore = "needs NATS"]
fn a_fleet_plays_the_ladder() {
    let (yard, nats) = (Yard::new(), Nats::start(""));
    yard.write("data/contest.toml", BRIEF);
    let contest = Contest::start_as(&yard, "", &format!("--nats {}", nats.url));
    enter(&yard, &contest, ["ada"]);
    let _worker = nats.worker();
    eventually("it is rated", || contest.row("ao-effect", "ada")["rating"].is_number());
    assert_eq!(contest.call("GET /api/matches/1/replay", "", "").status, 200);
    contest.server.signal(Signal::TERM);
    contest.server.finish().succeeded();
    nats.assert_empty();
}
