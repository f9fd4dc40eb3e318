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

#[test]
fn a_lua_bot_that_never_acts_does_not_replace_one_that_does() {
    let dir = TestDir::new();
    let (server, ada) = contest_with_a_kit(&dir);
    let empty = server.enter_lua(&ada, "");
    assert_eq!(empty["status"], "failed");
    assert_contains(empty["output"].text(), "it sent the game nothing during the whole round");

    server.submit(&dir, &ada, "ao-effect good").succeeded();
    let onlooker = "Handlers.add('Look', function() return true end, function()
        Send({ Target = Game, Action = 'GetGameState' })
    end)";
    for code in ["-- to do", "Handlers.add('Tick', function() print(1) end)", onlooker] {
        let version = server.enter_lua(&ada, code);
        assert_contains(version["output"].text(), "FAILED   acts");
        assert_eq!(version["playing_number"], 2);
    }
}

#[test]
fn a_bot_that_errs_during_the_wait_and_then_plays_is_accepted() {
    let dir = TestDir::new();
    let (server, ada) = contest_with_a_kit(&dir);
    let code = "Handlers.add('Announcement', function() print(Seen.Players) end)
        Handlers.add('Tick', function()
            Seen = {}
            Send({ Target = Game, Action = 'PlayerMove', Direction = 'Down' })
            Send({ Target = ao.id, Action = 'Tick' })
        end)";
    let version = server.enter_lua(&ada, code);
    assert_contains(version["output"].text(), "warning  handles its messages without errors");
    assert_eq!(version["is_playing"], true);
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_program_that_only_idles_may_be_a_first_bot_but_replaces_none_that_acts() {
    let dir = TestDir::new();
    let server = RunningContest::start(&dir, "matches_per_bot = 1\n[games.ants]\n[games.empire]");
    let ada = add_team(&dir, "ada");
    let holds = "['H'] * len(request.get('ants', []))";
    let passes = "{'name': 'Idle'} if number == 0 else {'type': 'pass'}";
    for (game, reply) in [("ants", holds), ("empire", passes)] {
        let idle = format!(
            "import json, sys\nfor number, request in enumerate(map(json.loads, sys.stdin)):
            print(json.dumps({reply}), flush=True)"
        );
        dir.write("idle.py", idle);
        let submit = |bot: &str| server.submit(&dir, &ada, &format!("{game} {bot}"));
        assert_contains(&submit("idle.py").succeeded().stdout, "warning  acts");
        dir.run(&format!("new {game} {game}-kit --lang python")).succeeded();
        submit(&format!("{game}-kit")).succeeded();

        let refused = submit("idle.py");
        assert_contains(&refused.stdout, "A bot that never acts does not replace v2");
        assert_contains(&refused.stderr, "v3 did not pass, so it does not play; v2 plays for you");
    }
}
