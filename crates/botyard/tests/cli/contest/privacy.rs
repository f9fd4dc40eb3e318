//! What a contest gives out of bots that put a secret wherever they can.

use std::collections::BTreeSet;
use std::fs;
use std::time::SystemTime;

use botyard_bots::archive::{Archive, Entry};

use super::server::{PUBLIC, RunningContest, SHORT_MATCHES, add_team};
use crate::harness::{
    Json, TELLTALE_HIVE, TELLTALE_LUA, TELLTALE_PLAYER, TestDir, assert_has_secrets,
    assert_no_secrets, repository, secrets_in, wait_for_some,
};

/// The replay of a match, which must verify, and all that the viewer and the API have on it.
fn all_of_match(dir: &TestDir, server: &RunningContest, id: u64, token: &str) -> String {
    let replay = server.get(&format!("/api/matches/{id}/replay"), token).bytes;
    dir.write("m.replay", &replay);
    let verified = dir.json("verify m.replay");
    let result = server.json(&format!("/api/matches/{id}"), token);
    let digest = verified.optional("original_digest").unwrap_or(&verified["digest"]);
    assert_eq!(digest, &result["digest"]);
    assert_eq!(verified["players"].column("score"), result["players"].column("score"));

    let mut shown = String::from_utf8(zstd::decode_all(replay.as_slice()).unwrap()).unwrap();
    shown += &result.to_string();
    let timeline = server.json(&format!("/matches/{id}/timeline"), token);
    assert!(!timeline["ending"]["players"].is_null());
    for path in ["", "header", "timeline", "scenes/0", "seats/0/0", "seats/1/0"] {
        shown += &server.get(&format!("/matches/{id}/{path}"), token).page();
    }
    shown
}

/// All that the holder of `token` can read about a version and its first match.
fn all_of_version(dir: &TestDir, server: &RunningContest, version: &Json, token: &str) -> String {
    let id = version["id"].count();
    let first_match = wait_for_some("the version has played", || {
        let matches = server.json(&format!("/api/versions/{id}/matches"), token);
        let has_played = matches != Json::parse("[]");
        has_played.then(|| matches.items().last().unwrap()["id"].count())
    });
    let mut shown = all_of_match(dir, server, first_match, token);
    let game = version["game"].text();
    for path in ["/", "/metrics", "/healthz", "/api/teams", "/api/contest"] {
        shown += &server.get(path, token).text();
    }
    for path in ["/teams/1".to_owned(), format!("/versions/{id}"), format!("/ladders/{game}")] {
        shown += &server.get(&path, token).page();
        shown += &server.get(&format!("/api{path}"), token).page();
    }
    shown + &server.get(&format!("/api/versions/{id}/matches"), token).page()
}

/// Enters a shell script that plays well during its check, and is `telltale` in a match.
fn assert_program_keeps_secrets(game: &str, well_behaved: &str, telltale: &str, secrets: &str) {
    let dir = TestDir::new();
    let settings = "settings = { rounds = 77, timeout = '60s', startup = '180s' }";
    let server =
        RunningContest::start(&dir, &format!("matches_per_bot = 1\n[games.{game}]\n{settings}"));
    let ada = add_team(&dir, "ada");
    let script = format!("case $BOTYARD_SETTINGS in *:77,*) ;; *) {well_behaved}; exit;; esac");
    let manifest = "name = 'SECRETNAME'\nprotocol = 'stdio'\nbuild = 'echo SECRETBUILD'\n\
        run = 'sh SECRETFILE.sh SECRETKEY'";
    let files = [("bot.toml", manifest.to_owned()), ("SECRETFILE.sh", script + telltale)];
    let file = |text: String| Entry::File {
        bytes: text.into(),
        is_executable: false,
        modified: SystemTime::now(),
    };
    let entries = files.map(|(path, text)| (path.to_owned(), file(text)));
    let line = format!("POST /api/games/{game}/uploads?file=SECRETUPLOAD.zip");
    let uploaded = server.call(&line, &ada, Archive(entries.into()).to_zip()).json();
    let version = wait_for_some("the version is checked", || {
        let version = server.json(&format!("/api/versions/{}", uploaded["id"].count()), &ada);
        (version["status"] != "checking").then_some(version)
    });
    assert_eq!(version["status"], "ready", "{version}");

    assert_has_secrets(&all_of_version(&dir, &server, &version, &ada), secrets);
    for token in [PUBLIC, &add_team(&dir, "ben")] {
        assert_no_secrets(&all_of_version(&dir, &server, &version, token));
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_hives_secrets_are_only_for_its_team() {
    let holds = r#"while read -r line; do
        moves=$(echo "$line" | grep -o xcoord | sed 's/.*/"H"/' | paste -sd ,)
        [ -z "$moves" ] || echo "[$moves]"
    done"#;
    assert_program_keeps_secrets("ants", holds, TELLTALE_HIVE, "LOG DRAWING MOVE");
}

#[test]
#[ignore = "needs bubblewrap"]
fn refused_commands_are_only_for_their_team() {
    let passes = r#"while read -r line; do echo '{"name":"A","type":"pass"}'; done"#;
    let secrets = "LOG COMMAND NODE UNIT FIELD PRINT CRASH";
    assert_program_keeps_secrets("empire", passes, TELLTALE_PLAYER, secrets);
}

#[test]
fn a_lua_bots_messages_are_only_for_its_team_and_their_recipients() {
    let dir = TestDir::new();
    let server = RunningContest::start(&dir, &format!("matches_per_bot = 1\n{SHORT_MATCHES}"));
    let [ada, ben] = ["ada", "ben"].map(|name| add_team(&dir, name));
    let version = server.enter_lua(&ada, TELLTALE_LUA);
    assert_has_secrets(&all_of_version(&dir, &server, &version, &ada), "NOTE TAG LETTER ERROR");
    for token in [PUBLIC, &ben] {
        assert_no_secrets(&all_of_version(&dir, &server, &version, token));
    }

    let mover = "Handlers.add('Tick', function() \
        Send({ Target = Game, Action = 'PlayerMove', Direction = 'Up' }) end)";
    server.enter_lua(&ben, mover);
    let duel = server.challenge(&ben, version["id"].count())[0]["id"].count();
    assert_no_secrets(&all_of_match(&dir, &server, duel, PUBLIC));
    let sent_to_ben = BTreeSet::from(["HINT", "LETTER"].map(str::to_owned));
    assert_eq!(secrets_in(&all_of_match(&dir, &server, duel, &ben)), sent_to_ben);
}

#[test]
fn the_replays_in_a_database_of_the_first_format_verify_and_play_for_the_public() {
    let dir = TestDir::new();
    let stored = repository().join("crates/contest/tests/format-1-every-game.db");
    dir.write("data/contest.db", fs::read(stored).unwrap());
    let server = RunningContest::start(&dir, SHORT_MATCHES);
    for id in 1..=10 {
        assert!(all_of_match(&dir, &server, id, PUBLIC).contains(r#""seats":[]"#));
    }
}
