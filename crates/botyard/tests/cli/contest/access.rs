//! Who may call what, and see what.

use std::collections::BTreeSet;
use std::fs;

use botyard_core::Replay;

use super::{BRIEF, Contest, add_team, lua};
use crate::yard::{Yard, assert_contains, eventually};

const ANYONE: [bool; 4] = [true; 4];
const TEAMS: [bool; 4] = [false, true, true, false];
const OWNER: [bool; 4] = [false, true, false, true];
const ORGANISER: [bool; 4] = [false, false, false, true];

/// For the public, the team that owns version 5, another team, and the organiser.
const ROUTES: &[(&str, [bool; 4])] = &[
    ("GET /api/contest", ANYONE),
    ("GET /api/ladders/{game}", ANYONE),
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
    ("POST /api/challenges", TEAMS),
    ("POST /api/games/{game}/uploads", TEAMS),
    ("POST /api/games/{game}/urls", TEAMS),
    ("POST /api/teams", ORGANISER),
    ("POST /api/teams/{id}/token", ORGANISER),
    ("DELETE /api/teams/{id}/token", ORGANISER),
    ("PUT /api/teams/{id}/withdrawn", ORGANISER),
    ("GET /api/openapi.json", ANYONE),
    ("GET /healthz", ANYONE),
    ("GET /metrics", ANYONE),
    ("GET /", ANYONE),
    ("GET /ladders/{game}", ANYONE),
    ("GET /rules/{game}", ANYONE),
    ("GET /teams/{id}", ANYONE),
    ("GET /versions/{id}", ANYONE),
    ("GET /matches/{id}/", ANYONE),
    ("GET /matches/{id}/opening", ANYONE),
    ("GET /matches/{id}/timeline?frames=0&rows=0&marks=0", ANYONE),
    ("GET /matches/{id}/scenes/0", ANYONE),
    ("GET /matches/{id}/seats/0/0", ANYONE),
    ("GET /sign-in", ANYONE),
    ("POST /sign-in", ANYONE),
    ("POST /sign-out", ANYONE),
    ("POST /games/{game}/uploads", TEAMS),
    ("POST /games/{game}/urls", TEAMS),
    ("POST /challenges", TEAMS),
    ("GET /organiser", ORGANISER),
    ("POST /organiser/teams", ORGANISER),
    ("POST /organiser/teams/{id}", ORGANISER),
];

fn organiser(yard: &Yard) -> String {
    yard.run("admin token --data data").succeeded().stdout.trim().to_owned()
}

#[test]
fn every_route_is_for_whom_it_should_be_and_for_no_other_site() {
    let yard = Yard::new();
    let contest = Contest::start(&yard, BRIEF);
    let names = ["ada", "ben", "c", "d", "e"];
    let [ada, ben, ..] = names.map(|name| add_team(&yard, name));
    assert_eq!(contest.checked(&ada, &contest.upload_lua(&ada, &lua("")))["id"], 5);
    eventually("it plays", || contest.call("GET /api/matches/5", "", "").status == 200);

    let tokens = [String::new(), ada, ben, organiser(&yard)];
    for (route, allowed) in ROUTES {
        let line = route.replace("{game}", "ao-effect").replace("{id}", "5");
        for (token, &is_allowed) in tokens.iter().zip(allowed) {
            let cookie = format!("botyard_token={token}");
            for reply in
                [contest.call(&line, token, ""), contest.send(&line, &[("cookie", &cookie)], b"")]
            {
                let is_refused = [401, 403].contains(&reply.status);
                assert!(
                    is_refused != is_allowed && reply.status < 500,
                    "{line} as {token}: {reply:?}"
                );
            }
            for sign in [("sec-fetch-site", "same-site"), ("origin", "http://localhost:1")] {
                let status = contest.send(&line, &[("cookie", &cookie), sign], b"").status;
                assert!(status == 403 || line.starts_with("GET"), "{line}");
            }
        }
    }

    let description = contest.get("/api/openapi.json", "");
    let described = description["paths"].as_object().unwrap().iter().flat_map(|(path, methods)| {
        methods
            .as_object()
            .unwrap()
            .keys()
            .map(move |method| format!("{} {path}", method.to_uppercase()))
    });
    let tested = ROUTES
        .iter()
        .map(|it| it.0.to_owned())
        .filter(|it| it.contains("/api/") && !it.ends_with(".json"));
    assert_eq!(BTreeSet::from_iter(described), BTreeSet::from_iter(tested));
}

#[test]
fn a_teams_logs_are_for_it_and_the_organiser() {
    let yard = Yard::new();
    let contest = Contest::start(&yard, &format!("matches_per_bot = 1\n{BRIEF}"));
    let [ada, ben] = ["ada", "ben"].map(|name| add_team(&yard, name));
    let own = contest.checked(&ada, &contest.upload_lua(&ada, &lua("ada-secret")));
    let other = contest.checked(&ben, &contest.upload_lua(&ben, &lua("ben-secret")));
    let failed = contest.checked(&ada, &contest.upload_lua(&ada, "error('ada-secret')"));
    assert_contains(failed["output"].as_str().unwrap(), "ada-secret");
    let played = contest.challenge(&ada, &other["id"]).remove(0)["id"].clone();

    let all_shown_to = |token: &str| {
        let get = |path: String| contest.call(&format!("GET {path}"), token, "");
        let replay = get(format!("/api/matches/{played}/replay")).bytes;
        yard.write("m.replay", &replay);
        yard.json("verify m.replay");
        let mut shown = serde_json::to_string(&Replay::read(&*replay).unwrap()).unwrap();
        let timeline = format!("/matches/{played}/timeline?frames=0&rows=0&marks=0");
        eventually("it can be watched", || get(timeline.clone()).text().contains("digest"));
        let viewer = [0, 1].map(|seat| format!("/matches/{played}/seats/{seat}/0"));
        let versions = [&own, &failed].map(|it| format!("/versions/{}", it["id"]));
        let api = versions.clone().map(|path| format!("/api{path}"));
        shown.extend(
            viewer
                .into_iter()
                .chain(versions)
                .chain(api)
                .chain([timeline])
                .map(|path| get(path).text()),
        );
        ["ada-secret", "ben-secret"].map(|secret| shown.contains(secret))
    };
    assert_eq!(all_shown_to(&organiser(&yard)), [true, true]);
    assert_eq!(all_shown_to(&ada), [true, false]);
    assert_eq!(all_shown_to(&ben), [false, true]);
    assert_eq!(all_shown_to(""), [false, false]);
}

#[test]
fn a_token_is_stored_hashed_and_can_be_revoked() {
    let yard = Yard::new();
    let token = add_team(&yard, "Ada");
    let contest = Contest::start(&yard, BRIEF);
    let form = [("content-type", "application/x-www-form-urlencoded")];
    let signed_in = contest.send("POST /sign-in", &form, format!("token=+{token}%0A").as_bytes());
    let cookie = signed_in.headers["set-cookie"].to_str().unwrap();
    assert_contains(cookie, "HttpOnly; SameSite=Lax");
    let session = [("cookie", cookie.split(';').next().unwrap())];
    assert_eq!(contest.send("GET /api/me", &session, b"").json()["name"], "Ada");
    for file in fs::read_dir(yard.path("data")).unwrap() {
        assert!(
            !String::from_utf8_lossy(&fs::read(file.unwrap().path()).unwrap()).contains(&token)
        );
    }

    yard.run("team revoke ada --data data").succeeded();
    assert_eq!(contest.send("GET /api/me", &session, b"").status, 401);
    let statuses = [(); 12]
        .map(|()| contest.send("POST /sign-in", &form, format!("token={token}").as_bytes()).status);
    assert_eq!((statuses[0], statuses[11]), (401, 429));
    let fresh = yard.json("team token ada --data data")["token"].clone();
    assert_eq!(contest.get("/api/me", fresh.as_str().unwrap())["name"], "Ada");
}

#[test]
fn a_list_of_names_is_added_whole_or_not_at_all() {
    let yard = Yard::new();
    add_team(&yard, "Ädä");
    yard.assert_fails("team add ben ' ÄDÄ' --data data", 2, "another team has this name");
    yard.assert_fails("team add Champion --data data", 2, "a built-in bot has this name");
    yard.assert_fails("team add '\u{1b}[2J' --data data", 2, "no control characters");
    assert_eq!(yard.json("team list --data data")["name"], "Ädä");
    yard.assert_fails("team list --data elsewhere", 2, "it holds no contest");
}
