//! Which version plays for a team, and what the team is told about that.

use super::server::{RunningContest, SHORT_MATCHES, add_team, organiser_token};
use crate::harness::{TestDir, assert_contains};

fn contest_with_a_kit(dir: &TestDir) -> (RunningContest, String) {
    let server = RunningContest::start(dir, &format!("matches_per_bot = 1\n{SHORT_MATCHES}"));
    dir.run("new ao-effect good").succeeded();
    dir.write("bad.lua", "if then");
    (server, add_team(dir, "ada"))
}

#[test]
fn a_team_can_have_an_earlier_version_play_again() {
    let dir = TestDir::new();
    let (server, ada) = contest_with_a_kit(&dir);
    for _ in 0..2 {
        server.submit(&dir, &ada, "ao-effect good").succeeded();
    }
    let first = server.json("/api/me", &ada)["versions"].items()[1].clone();
    assert_eq!(first["is_playing"], false);

    let play = format!("POST /api/versions/{}/play", first["id"].count());
    assert_eq!(server.call(&play, &add_team(&dir, "ben"), "").status, 403);
    assert_eq!(server.call(&play, &ada, "").json()["is_playing"], true);
    assert_eq!(server.ladder_row("ao-effect", "ada")["number"], 1);
    let refused = server.submit(&dir, &ada, "ao-effect bad.lua");
    assert_contains(&refused.stderr, "ada v3 did not pass, so it does not play; v1 plays for you");
}

#[test]
fn submit_names_no_playing_version_where_there_is_none() {
    let dir = TestDir::new();
    let (server, ada) = contest_with_a_kit(&dir);
    let refused = server.submit(&dir, &ada, "ao-effect bad.lua");
    assert_contains(&refused.stderr, "does not play; no version plays for you yet");
    let accepted = server.submit(&dir, &ada, "ao-effect good").succeeded();
    assert_contains(&accepted.stderr, "ada v2 now plays for you");

    server.call("PUT /api/teams/1/withdrawn", &organiser_token(&dir), "true").page();
    let withdrawn = server.submit(&dir, &ada, "ao-effect good").succeeded();
    let expected = "ada v3 passed its check; the organiser has withdrawn your team, so no version";
    assert_contains(&withdrawn.stderr, expected);
}
