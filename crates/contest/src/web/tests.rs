//! The access rules and the limits, as a client meets them. The requests never leave the process.

use std::net::SocketAddr;

use axum::body::{Body, to_bytes};
use axum::extract::ConnectInfo;
use axum::http::request::Builder;
use axum::http::{Request, header};
use botyard_core::{Ranking, Replay, Status};
use serde_json::Value;
use tower::ServiceExt;

use super::router;
use crate::store::Principal;
use crate::testing::{TestContest, result_of};
use crate::upload;

/// A response with its whole body.
pub(super) struct TestResponse {
    pub status: u16,
    pub headers: header::HeaderMap,
    pub bytes: Vec<u8>,
}

impl TestResponse {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.text());
        serde_json::from_slice(&self.bytes).unwrap()
    }
}

pub(super) fn send(test: &TestContest, request: Builder, body: impl Into<Body>) -> TestResponse {
    let from = ConnectInfo(SocketAddr::from(([127, 0, 0, 1], 50_000)));
    let request = request.extension(from).body(body.into()).unwrap();
    let runtime = tokio::runtime::Runtime::new().unwrap();
    runtime.block_on(async {
        let response = router(test.contest.clone()).oneshot(request).await.unwrap();
        let status = response.status().as_u16();
        let headers = response.headers().clone();
        let bytes = to_bytes(response.into_body(), usize::MAX).await.unwrap();
        TestResponse { status, headers, bytes: bytes.into() }
    })
}

/// An empty token stands for the public.
fn with_token(request: Builder, token: &str) -> Builder {
    if token.is_empty() {
        return request;
    }
    request.header(header::AUTHORIZATION, format!("Bearer {token}"))
}

pub(super) fn get(test: &TestContest, path: &str, token: &str) -> TestResponse {
    send(test, with_token(Request::get(path), token), "")
}

pub(super) fn organiser_token(test: &TestContest) -> String {
    test.write(|db| db.new_token(Principal::Organiser))
}

#[test]
fn the_openapi_document_is_the_published_one() {
    let document = get(&TestContest::new("[games.ants]"), "/api/openapi.json", "").json();
    expect_test::expect_file!["../../tests/openapi.json"].assert_eq(&format!("{document:#}\n"));
}

#[test]
fn the_public_is_asked_to_sign_in_and_the_wrong_principal_is_forbidden() {
    let test = TestContest::new("[games.ants]");
    let [ada, ben] = ["Ada", "Ben"].map(|name| test.add_team(name));
    let tokens = ["", &ada.token, &ben.token, &organiser_token(&test)];
    let adas_code = format!("/api/versions/{}/code", ada.version);
    let cases = [
        ("/api/teams", [200, 200, 200, 200]),
        ("/api/me", [401, 200, 200, 403]),
        (&adas_code, [401, 200, 403, 200]),
        ("/organiser", [401, 403, 403, 200]),
    ];
    for (path, expected) in cases {
        assert_eq!(tokens.map(|token| get(&test, path, token).status), expected, "{path}");
    }
}

#[test]
fn a_checks_output_and_the_wording_of_a_fault_are_for_the_team_and_the_organiser() {
    let test = TestContest::new("[games.ants]");
    let [ada, ben] = ["Ada", "Ben"].map(|name| test.add_team(name));
    let challenge = test.contest.challenge(ben.id, &[ada.version]).unwrap();
    test.play_fixtures_with(|version, player| {
        if version == ada.version {
            player.status = Status::Crashed;
            player.detail = Some("secret log".to_owned());
        }
    });
    let tokens = ["", &ada.token, &ben.token, &organiser_token(&test)];
    let cases = [
        (format!("/api/versions/{}", ada.version), "secret output"),
        (format!("/versions/{}", ada.version), "secret output"),
        (format!("/versions/{}", ada.version), "secret log"),
        (format!("/api/versions/{}/matches", ben.version), "secret log"),
        (format!("/api/challenges/{challenge}"), "secret log"),
        ("/api/matches/1".to_owned(), "secret log"),
    ];
    for (path, secret) in cases {
        let responses = tokens.map(|token| get(&test, &path, token));
        assert!(responses.iter().all(|response| response.status == 200), "{path}");
        let is_shown = responses.map(|response| response.text().contains(secret));
        assert_eq!(is_shown, [false, true, false, true], "{path}");
    }
}

#[test]
fn a_match_says_what_decided_it_on_the_page_and_in_the_api() {
    let test = TestContest::new("[games.ants]");
    let [ada, ben] = ["Ada", "Ben"].map(|name| test.add_team(name));
    test.pair(&[ada.version, ben.version]);
    let fixture = &test.fixtures()[0];
    let mut result = result_of(fixture, |_, _| ());
    result.players[1].rank = 2;
    result.explain(Ranking::new([0, 0]).by_score("kills").by("health", [96, 40]));
    test.write(|db| db.record_match(fixture, &result, b""));

    let reason = "Ada is ahead of Ben by health, 96 to 40, with equal kills (0).";
    let played = get(&test, "/api/matches/1", "").json();
    assert_eq!(played["reason"], reason);
    assert_eq!(played["players"][1]["tie_break"].to_string(), r#"{"by":"health","value":40}"#);
    assert!(get(&test, &format!("/versions/{}", ben.version), "").text().contains(reason));
}

#[test]
fn a_replay_has_only_the_notes_on_the_seats_that_its_caller_may_see() {
    let test = TestContest::from_stored("format-1.db", "[games.ao-effect]");
    let ada = test.write(|db| db.new_credentials(db.team_named("Ada")?.id));
    let played = test.read(|db| db.played_match(13));
    assert_eq!([&played.players[0].name, &played.players[1].name], ["Ada", "Ben"]);

    let seats_with_notes = |token: &str| {
        let response = get(&test, "/api/matches/13/replay", token);
        let replay = Replay::read(response.bytes.as_slice()).unwrap();
        Vec::from_iter(replay.seats.iter().map(|notes| notes.seat))
    };
    assert!(seats_with_notes("").is_empty());
    assert_eq!(seats_with_notes(&ada.token), [0]);
    assert_eq!(seats_with_notes(&organiser_token(&test)), [0, 1]);
}

#[test]
fn an_address_that_sends_many_wrong_tokens_must_wait_but_a_right_token_still_passes() {
    let test = TestContest::new("[games.ants]");
    let ada = test.add_team("Ada");
    assert_eq!(get(&test, "/api/me", "by_wrong").status, 401);
    let must_wait = || get(&test, "/api/me", "by_wrong").status == 429;
    assert!(std::iter::repeat_with(must_wait).take(100).any(|waits| waits));
    assert_eq!(get(&test, "/api/me", &ada.token).status, 200);
}

#[test]
fn a_revoked_token_is_an_error_in_a_header_but_only_signs_a_browser_out() {
    let test = TestContest::new("[games.ants]");
    let ada = test.add_team("Ada");
    let cookie = format!("botyard_token={}", ada.token);
    let front_page = || send(&test, Request::get("/").header(header::COOKIE, &cookie), "");
    assert!(front_page().text().contains("Your team"));

    test.write(|db| db.revoke_team_token(ada.id));
    assert!(front_page().text().contains("Sign in"));
    assert_eq!(front_page().status, 200);
    assert_eq!(get(&test, "/", &ada.token).status, 401);
}

#[test]
fn a_change_that_comes_from_another_site_is_refused() {
    let test = TestContest::new("[games.ants]");
    let token = organiser_token(&test);
    let add_team_from = |site: &str| {
        let request = with_token(Request::post("/api/teams"), &token)
            .header(header::CONTENT_TYPE, "application/json")
            .header("sec-fetch-site", site);
        send(&test, request, r#"{"names": ["Ada"]}"#).status
    };
    assert_eq!(add_team_from("cross-site"), 403);
    assert_eq!(add_team_from("same-origin"), 200);
}

#[test]
fn an_upload_of_more_than_32_mebibytes_is_refused() {
    let test = TestContest::new("[games.ants]");
    let ada = test.add_team("Ada");
    let upload_zeros = |size: usize| {
        let request = with_token(Request::post("/api/games/ants/uploads"), &ada.token);
        send(&test, request, vec![0_u8; size])
    };
    let too_large = upload_zeros(upload::MAX_BYTES + 1);
    assert_eq!(too_large.status, 413);
    assert_eq!(too_large.text(), r#"{"error":"an upload may have up to 32 MiB"}"#);
    // At the limit, the file arrives, and is refused only because it is no zip file.
    assert_eq!(upload_zeros(upload::MAX_BYTES).status, 400);
}

#[test]
fn an_error_is_json_in_the_api_and_a_page_elsewhere() {
    let test = TestContest::new("[games.ants]");
    assert_eq!(get(&test, "/api/teams/7", "").text(), r#"{"error":"there is no team 7"}"#);
    let page = get(&test, "/teams/7", "");
    assert_eq!(page.status, 404);
    assert!(page.text().contains(r#"<p class="bad" role="alert">there is no team 7</p>"#));
}

#[test]
fn a_negative_score_reaches_the_api_and_the_pages() {
    let test = TestContest::new("[games.ants]");
    let [ada, ben] = ["Ada", "Ben"].map(|name| test.add_team(name));
    test.pair(&[ada.version, ben.version]);
    test.play_fixtures_with(|_, player| player.score = -7);
    assert_eq!(get(&test, "/api/matches/1", "").json()["players"][0]["score"], -7);
    assert!(get(&test, "/ladders/ants", "").text().contains(r#""score">-7<"#));
}
