//! Who may call what, and see what.

use std::collections::BTreeSet;
use std::fs;

use super::server::{
    PUBLIC, RunningContest, SHORT_MATCHES, add_team, lua_printing, organiser_token,
};
use crate::harness::{Json, TestDir, assert_contains, eventually};

/// Whether a route is open to the public, the team that owns version 5, another team, and the
/// organiser.
type OpenTo = [bool; 4];

const ANYONE: OpenTo = [true; 4];
const TEAMS: OpenTo = [false, true, true, false];
const OWNER: OpenTo = [false, true, false, true];
const OWNING_TEAM: OpenTo = [false, true, false, false];
const ORGANISER: OpenTo = [false, false, false, true];

const ROUTES: &[(&str, OpenTo)] = &[
    ("GET /api/contest", ANYONE),
    ("GET /api/ladders/{game}", ANYONE),
    ("GET /api/finals", ANYONE),
    ("GET /api/finals/{game}", ANYONE),
    ("GET /api/finals/{game}/standings.csv", ANYONE),
    ("GET /api/finals/{game}/matches.csv", ANYONE),
    ("GET /api/matches/{id}", ANYONE),
    ("GET /api/matches/{id}/replay", ANYONE),
    ("GET /api/teams", ANYONE),
    ("GET /api/teams/{id}", ANYONE),
    ("GET /api/me", TEAMS),
    ("GET /api/versions/{id}", ANYONE),
    ("GET /api/versions/{id}/matches", ANYONE),
    ("GET /api/versions/{id}/code", OWNER),
    ("GET /api/challenges/{id}", ANYONE),
    ("POST /api/versions/{id}/play", OWNING_TEAM),
    ("POST /api/challenges", TEAMS),
    ("POST /api/games/{game}/uploads", TEAMS),
    ("POST /api/games/{game}/urls", TEAMS),
    ("POST /api/teams", ORGANISER),
    ("POST /api/teams/{id}/token", ORGANISER),
    ("DELETE /api/teams/{id}/token", ORGANISER),
    ("PUT /api/teams/{id}/withdrawn", ORGANISER),
    ("PUT /api/teams/{id}/name", ORGANISER),
    ("PUT /api/deadline", ORGANISER),
    ("GET /api/openapi.json", ANYONE),
    ("GET /healthz", ANYONE),
    ("GET /metrics", ANYONE),
    ("GET /", ANYONE),
    ("GET /ladders/{game}", ANYONE),
    ("GET /rules/{game}", ANYONE),
    ("GET /teams/{id}", ANYONE),
    ("GET /versions/{id}", ANYONE),
    ("GET /matches/{id}/", ANYONE),
    ("GET /matches/{id}/header", ANYONE),
    ("GET /matches/{id}/timeline?frames=0&rows=0&marks=0", ANYONE),
    ("GET /matches/{id}/scenes/0", ANYONE),
    ("GET /matches/{id}/seats/0/0", ANYONE),
    ("GET /sign-in", ANYONE),
    ("POST /sign-in", ANYONE),
    ("POST /sign-out", ANYONE),
    ("POST /games/{game}/uploads", TEAMS),
    ("POST /games/{game}/urls", TEAMS),
    ("POST /games/{game}/challenges", TEAMS),
    ("POST /versions/{id}/play", TEAMS),
    ("GET /organiser/deadline", ORGANISER),
    ("POST /organiser/deadline", ORGANISER),
    ("GET /organiser/teams/{id}", ORGANISER),
    ("GET /organiser/tokens", ORGANISER),
    ("GET /organiser/tokens.csv", ORGANISER),
    ("GET /organiser", ORGANISER),
    ("POST /organiser/teams", ORGANISER),
    ("POST /organiser/teams/{id}", ORGANISER),
];

/// Checks a request with the token as a bearer, as a cookie, and as a cookie from another site.
fn assert_access(server: &RunningContest, line: &str, token: &str, is_allowed: bool) {
    let cookie = format!("botyard_token={token}");
    let as_bearer = server.call(line, token, "");
    let with_cookie = server.send(line, &[("cookie", &cookie)], b"");
    for reply in [as_bearer, with_cookie] {
        let is_refused = [401, 403].contains(&reply.status);
        assert_eq!(is_refused, !is_allowed, "{line} as {token}: {reply:?}");
        assert!(reply.status < 500, "{line} as {token}: {reply:?}");
    }
    for other_site in [("sec-fetch-site", "same-site"), ("origin", "http://localhost:1")] {
        let reply = server.send(line, &[("cookie", &cookie), other_site], b"");
        assert!(reply.status == 403 || line.starts_with("GET"), "{line}");
    }
}

/// The routes of an OpenAPI description, written as in [`ROUTES`].
fn described_routes(description: &Json) -> BTreeSet<String> {
    let mut routes = BTreeSet::new();
    for (path, methods) in description["paths"].fields() {
        for (method, _) in methods.fields() {
            routes.insert(format!("{} {path}", method.to_uppercase()));
        }
    }
    routes
}

#[test]
fn every_route_is_for_whom_it_should_be_and_for_no_other_site() {
    let dir = TestDir::new();
    let server = RunningContest::start(&dir, SHORT_MATCHES);
    let [ada, ben, ..] = ["ada", "ben", "c", "d", "e"].map(|name| add_team(&dir, name));
    assert_eq!(server.enter_lua(&ada, &lua_printing(""))["id"], 5);
    server.wait_for_status("/api/matches/5", 200);

    let organiser = dir.stdout("admin token --data data");
    let tokens = [PUBLIC, &ada, &ben, organiser.trim()];
    for &(route, open_to) in ROUTES {
        let line = route.replace("{game}", "ao-effect").replace("{id}", "5");
        for (token, is_allowed) in tokens.into_iter().zip(open_to) {
            assert_access(&server, &line, token, is_allowed);
        }
    }

    let tested = ROUTES.iter().map(|(route, _)| route.to_string());
    let tested_api = tested.filter(|route| route.contains("/api/") && !route.ends_with(".json"));
    let description = server.json("/api/openapi.json", PUBLIC);
    assert_eq!(described_routes(&description), tested_api.collect());
}

/// The replay of a match and all that the viewer gets of it, for the holder of `token`.
fn all_of_match(dir: &TestDir, server: &RunningContest, id: u64, token: &str) -> String {
    let replay = server.get(&format!("/api/matches/{id}/replay"), token).bytes;
    dir.write("m.replay", &replay);
    dir.json("verify m.replay");
    let mut shown = String::from_utf8(zstd::decode_all(replay.as_slice()).unwrap()).unwrap();

    let timeline = format!("/matches/{id}/timeline?frames=0&rows=0&marks=0");
    eventually("it can be watched", || !server.json(&timeline, token)["ending"].is_null());
    shown += &server.get(&timeline, token).page();
    for seat in 0..2 {
        shown += &server.get(&format!("/matches/{id}/seats/{seat}/0"), token).page();
    }
    shown
}

#[test]
fn a_teams_logs_are_for_it_and_the_organiser() {
    let dir = TestDir::new();
    let server = RunningContest::start(&dir, &format!("matches_per_bot = 1\n{SHORT_MATCHES}"));
    let ada = add_team(&dir, "ada");
    let ben = add_team(&dir, "ben");
    let adas_version = server.enter_lua(&ada, &lua_printing("ada-secret"));
    let bens_version = server.enter_lua(&ben, &lua_printing("ben-secret"));
    let failed_version = server.enter_lua(&ada, "error('ada-secret')");
    assert_contains(failed_version["output"].text(), "ada-secret");
    let played = server.challenge(&ada, bens_version["id"].count())[0]["id"].count();

    let secrets_shown_to = |token: &str| {
        let mut shown = all_of_match(&dir, &server, played, token);
        for version in [&adas_version, &failed_version] {
            let id = version["id"].count();
            shown += &server.get(&format!("/versions/{id}"), token).page();
            shown += &server.get(&format!("/api/versions/{id}"), token).page();
        }
        ["ada-secret", "ben-secret"].map(|secret| shown.contains(secret))
    };
    assert_eq!(secrets_shown_to(&organiser_token(&dir)), [true, true]);
    assert_eq!(secrets_shown_to(&ada), [true, false]);
    assert_eq!(secrets_shown_to(&ben), [false, true]);
    assert_eq!(secrets_shown_to(PUBLIC), [false, false]);
}

#[test]
fn a_token_is_stored_hashed_and_can_be_revoked() {
    let dir = TestDir::new();
    let token = add_team(&dir, "Ada");
    let server = RunningContest::start(&dir, SHORT_MATCHES);
    let form = [("content-type", "application/x-www-form-urlencoded")];
    let sign_in =
        |typed: &str| server.send("POST /sign-in", &form, format!("token={typed}").as_bytes());
    let signed_in = sign_in(&format!("+{token}%0A"));
    let cookie = signed_in.headers["set-cookie"].to_str().unwrap();
    assert_contains(cookie, "HttpOnly; SameSite=Lax");
    let session = [("cookie", cookie.split(';').next().unwrap())];
    assert_eq!(server.send("GET /api/me", &session, b"").json()["name"], "Ada");

    let mut stored = String::new();
    for file in fs::read_dir(dir.path("data")).unwrap() {
        stored += &String::from_utf8_lossy(&fs::read(file.unwrap().path()).unwrap());
    }
    assert!(stored.contains("Ada"));
    assert!(!stored.contains(&token));

    dir.run("team revoke ada --data data").succeeded();
    assert_eq!(server.send("GET /api/me", &session, b"").status, 401);
    let statuses: Vec<_> = (0..12).map(|_| sign_in(&token).status).collect();
    assert_eq!(statuses[0], 401);
    assert_eq!(statuses[11], 429);
    let renewed = dir.json("team token ada --data data");
    assert_eq!(server.json("/api/me", renewed["token"].text())["name"], "Ada");
}

#[test]
fn a_list_of_names_is_added_whole_or_not_at_all() {
    let dir = TestDir::new();
    add_team(&dir, "Ädä");
    dir.assert_fails("team add ben ' ÄDÄ' --data data", 2, "another team has this name");
    dir.assert_fails("team add Champion --data data", 2, "a built-in bot has this name");
    dir.assert_fails("team add '\u{1b}[2J' --data data", 2, "no control characters");
    assert_eq!(dir.json("team list --data data")["name"], "Ädä");
    dir.assert_fails("team list --data elsewhere", 2, "it holds no contest");
}
