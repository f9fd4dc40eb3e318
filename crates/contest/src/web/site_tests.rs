//! What the pages and the API say about finals, challenges and errors.

use axum::http::Request;
use botyard_bots::archive::{Archive, Capacity, Entry};

use super::tests::{get, organiser_token, send};
use crate::background::{Rater, begin_finals};
use crate::store::CheckStatus;
use crate::testing::{PAST_DEADLINE, TestContest, TestTeam};

const STANDINGS_HEADER: &str =
    "\u{feff}name,rank,rating,low,high,wins,draws,losses,faults,team,version,number";
const MATCHES_HEADER: &str = "\u{feff}match,seed,seat,name,rank,score,status,errors";

#[track_caller]
fn assert_says(test: &TestContest, path: &str, token: &str, expected: &str) {
    let text = get(test, path, token).text();
    let body = text.rsplit("<body>").next().unwrap();
    assert!(body.contains(expected), "{path} does not say `{expected}`:\n{body}");
}

fn closed_contest() -> (TestContest, [TestTeam; 2]) {
    let test = TestContest::new(&format!("{PAST_DEADLINE}\nfinal_games = 1\n[games.ants]"));
    let teams = ["Ada", "Ben"].map(|name| test.add_team(name));
    (test, teams)
}

fn rate(test: &TestContest) {
    Rater::default().update_standings(&test.contest).unwrap();
}

fn first_line(test: &TestContest, path: &str) -> String {
    get(test, path, "").text().lines().next().unwrap().to_owned()
}

#[test]
fn the_wait_for_the_last_checks_is_shown() {
    let (test, [ada, _]) = closed_contest();
    test.add_version(ada.id, CheckStatus::Checking);
    for path in ["/", "/ladders/ants", "/teams/1"] {
        assert_says(&test, path, "", "It waits for the check of 1 upload.");
    }
    assert_eq!(get(&test, "/api/contest", "").json()["games"][0]["final_state"], "waiting");
    for file in ["", "/standings.csv", "/matches.csv"] {
        let path = format!("/api/finals/ants{file}");
        assert_eq!(get(&test, &path, "").status, 404);
        assert_says(&test, &path, "", "it begins when the last uploads have been checked");
    }
}

#[test]
fn a_final_is_marked_until_its_last_match_is_rated() {
    let (test, [ada, _]) = closed_contest();
    begin_finals(&test.contest).unwrap();
    test.play_fixtures(ada.version);
    for path in ["/", "/ladders/ants", "/finals/2"] {
        assert_says(&test, path, "", "these standings are not the result");
    }
    assert_eq!(get(&test, "/api/finals/ants", "").json()["state"], "playing");
    let files = [("standings", STANDINGS_HEADER), ("matches", MATCHES_HEADER)];
    for (contents, header) in files {
        let path = format!("/api/finals/ants/{contents}.csv");
        assert_eq!(first_line(&test, &path), format!("{header},unfinished"));
        assert_says(&test, &path, "", ",matches still to play: 2\n");
        let disposition = get(&test, &path, "").headers["content-disposition"].clone();
        assert!(disposition.to_str().unwrap().ends_with("-unfinished.csv\""));
    }

    rate(&test);
    assert_eq!(get(&test, "/api/finals/ants", "").json()["state"], "finished");
    assert!(!get(&test, "/", "").text().contains("not the result"));
    for (contents, header) in files {
        assert_eq!(first_line(&test, &format!("/api/finals/ants/{contents}.csv")), header);
    }
}

#[test]
fn a_final_with_too_few_teams_says_why_it_is_empty() {
    let (test, [_, ben]) = closed_contest();
    test.write(|db| db.set_withdrawn(ben.id, true));
    begin_finals(&test.contest).unwrap();
    for path in ["/", "/ladders/ants", "/finals/2"] {
        assert_says(&test, path, "", "A final needs 2 teams");
        assert_says(&test, path, "", "this one had only <bdi>Ada</bdi>.");
    }
}

#[test]
fn a_finished_final_stays_when_the_deadline_moves_or_goes() {
    let (test, [ada, ben]) = closed_contest();
    begin_finals(&test.contest).unwrap();
    test.play_fixtures(ada.version);
    // The deadline moves before the last matches are rated.
    let test = test.restart("deadline = 2100-01-01T00:00:00Z\n[games.ants]").unwrap();
    rate(&test);
    for path in ["/", "/ladders/ants", "/teams/2"] {
        assert_says(&test, path, &ben.token, r#"href="/finals/2""#);
        assert_says(&test, path, &ben.token, "<strong>2nd of 2</strong></td>");
    }
    assert_says(&test, "/organiser", &organiser_token(&test), r#"href="/finals/2""#);
    assert_says(&test, "/api/finals/ants/standings.csv?id=2", "", "\nAda,1,");
    assert_says(&test, "/matches?final=2", "", "match 2");
    assert_says(&test, "/api/finals/ants", "", "add ?id=2");
    assert_eq!(get(&test, "/api/finals/empire?id=2", "").status, 404);

    let test = test.restart("[games.ants]").unwrap();
    assert_eq!(get(&test, "/api/finals/ants", "").json()["id"], 2);
}

#[test]
fn a_final_that_was_given_up_is_no_result() {
    let (test, _) = closed_contest();
    begin_finals(&test.contest).unwrap();
    let test = test.restart("[games.ants]").unwrap();
    assert_eq!(get(&test, "/api/finals", "").text(), "[]");
    assert_says(&test, "/finals/2", "", "These standings are no result.");
    assert_says(&test, "/api/finals/ants/standings.csv?id=2", "", ",given up\n");
}

#[test]
fn the_final_of_a_released_database_is_found_without_a_deadline() {
    let test = TestContest::from_stored("format-1.db", "[games.ao-effect]");
    let listed = get(&test, "/api/finals", "").json();
    assert_eq!(listed[0]["state"], "finished");
    let path = format!("/api/finals/ao-effect/standings.csv?id={}", listed[0]["id"]);
    let as_stored = get(&test, &path, "").text();
    assert!(as_stored.contains("\nAda,"), "{as_stored}");
    rate(&test);
    assert_eq!(get(&test, &path, "").text(), as_stored);
    assert_says(&test, "/teams/1", "", &format!("href=\"/finals/{}\"", listed[0]["id"]));
}

#[test]
fn a_challenged_team_sees_the_challenge_and_its_own_result() {
    let test = TestContest::new("[games.ants]");
    let [ada, ben] = ["Ada", "Ben"].map(|name| test.add_team(name));
    test.write(|db| db.add_challenge("ants", ben.id, &[ben.version, ada.version]));
    let announcement = r#"<bdi>Ben</bdi> <span class="version">v1</span> has challenged <bdi>Ada"#;
    assert_says(&test, "/teams/1", "", announcement);

    test.play_fixtures(ben.version);
    assert_says(&test, "/teams/1", "", r#"id="challenge-2""#);
    assert_says(&test, "/teams/1", "", ">lost</span>");
    assert_says(&test, "/teams/2", "", ">won</span>");
}

#[test]
fn no_page_of_a_withdrawn_team_says_that_a_version_plays() {
    let test = TestContest::new("[games.ants]");
    let ada = test.add_team("Ada");
    let failed = test.add_version(ada.id, CheckStatus::Failed);
    let paths = [
        "/teams/1".to_owned(),
        format!("/versions/{}", ada.version),
        format!("/versions/{failed}"),
    ];
    let says_so = |path: &String| {
        let text = get(&test, path, &ada.token).text();
        [">playing<", " plays for ", "Play this version"].iter().any(|claim| text.contains(claim))
    };
    assert!(paths.iter().all(says_so));
    test.write(|db| db.set_withdrawn(ada.id, true));
    assert!(!paths.iter().any(says_so));
}

#[test]
fn a_kits_readme_names_this_server() {
    let test = TestContest::new("[games.ants]");
    let request = Request::get("/kits/ants/python.zip").header("host", "example.org:8080");
    let kit = Archive::from_zip(&send(&test, request, "").bytes, Capacity::OF_A_FOLDER).unwrap();
    let Entry::File { bytes, .. } = &kit.0["my-bot/README.md"] else { panic!("it is no file") };
    let readme = String::from_utf8_lossy(bytes);
    assert!(readme.contains("<http://example.org:8080/sign-in>"), "{readme}");
    assert!(readme.contains("change `strategy.py`"), "{readme}");
}

#[test]
fn an_error_from_any_layer_is_json_in_the_api_and_a_page_elsewhere() {
    let test = TestContest::new("[games.ants]");
    let from_elsewhere = |path| Request::post(path).header("sec-fetch-site", "cross-site");
    let cases = [
        (404, Request::get("/nothing"), Request::get("/api/nothing")),
        (404, Request::get("/matches/7/"), Request::get("/api/matches/7")),
        (400, Request::get("/teams/x"), Request::get("/api/teams/x")),
        (400, Request::get("/matches?kind=x"), Request::get("/api/finals/ants?id=x")),
        (405, Request::get("/sign-out"), Request::delete("/api/contest")),
        (403, from_elsewhere("/sign-out"), from_elsewhere("/api/teams")),
    ];
    for (status, for_page, for_api) in cases {
        let page = send(&test, for_page, "");
        assert_eq!(page.status, status, "{}", page.text());
        assert_eq!(page.headers["content-type"], "text/html; charset=utf-8");
        assert_eq!(page.headers.contains_key("allow"), status == 405);
        assert!(page.text().contains("Go to the front page"));
        let answer = send(&test, for_api, "");
        assert_eq!(answer.status, status, "{}", answer.text());
        assert_eq!(answer.headers["content-type"], "application/json");
        assert!(answer.text().starts_with(r#"{"error":""#), "{}", answer.text());
    }
}

#[test]
fn a_request_that_times_out_gets_a_page() {
    use std::time::Duration;

    use axum::http::StatusCode;
    use tower::ServiceExt;
    use tower_http::timeout::TimeoutLayer;

    let test = TestContest::new("[games.ants]");
    let explain =
        axum::middleware::from_fn_with_state(test.contest.clone(), super::errors::explain_errors);
    let router = axum::Router::new()
        .fallback(std::future::pending::<()>)
        .layer(TimeoutLayer::with_status_code(StatusCode::REQUEST_TIMEOUT, Duration::ZERO))
        .layer(explain);
    let page = tokio::runtime::Runtime::new().unwrap().block_on(async {
        let response = router.oneshot(Request::new(String::new())).await.unwrap();
        axum::body::to_bytes(response.into_body(), usize::MAX).await.unwrap()
    });
    assert!(String::from_utf8_lossy(&page).contains("<h1>This took too long</h1>"));
}

#[test]
fn a_match_whose_replay_is_pruned_shows_its_result() {
    let test = TestContest::new("[games.ants]");
    let [ada, ben] = ["Ada", "Ben"].map(|name| test.add_team(name));
    test.pair(&[ada.version, ben.version]);
    test.play_fixtures(ada.version);
    test.write(|db| db.prune_replays(0));
    assert_eq!(get(&test, "/matches/1/", "").status, 410);
    assert_says(&test, "/matches/1/", "", "Ada is ahead of Ben");
}

#[test]
fn a_filter_with_odd_values_is_refused_or_finds_nothing() {
    let test = TestContest::new("[games.ants]");
    test.add_team("Ada");
    let cases = [
        ("game=&team=&opponent=&outcome=&kind=", 200),
        ("before=18446744073709551615&team=greedy&opponent=1", 200),
        ("before=0&outcome=won", 200),
        ("team=1&version=1", 200),
        ("team=18446744073709551615", 404),
        ("version=99", 404),
        ("final=1", 404),
        ("team=Ada", 400),
        ("game=chess", 400),
        ("before=-1", 400),
    ];
    for (query, status) in cases {
        assert_eq!(get(&test, &format!("/matches?{query}"), "").status, status, "{query}");
    }
}
