//! What can be entered, and what cannot.

use std::net::TcpListener;

use botyard_bots::archive::{Archive, Entry};
use serde_json::json;

use super::server::{PUBLIC, RunningContest, SHORT_MATCHES, add_team, lua_printing};
use crate::harness::{TestDir, assert_contains, assert_never_dialled, eventually};

const SHORT_ANTS: &str = "[games.ants]\nsettings = { rounds = 5, timeout = '60s' }";
const STDIO_HIVE: &str = "import json, sys
for line in sys.stdin:
    print(json.dumps(['N'] * len(json.loads(line).get('ants', []))), flush=True)";

fn zip<const N: usize>(entries: [(&str, Entry); N]) -> Vec<u8> {
    Archive(entries.map(|(path, entry)| (path.to_owned(), entry)).into()).to_zip()
}

#[test]
fn a_failed_version_leaves_the_last_good_one_playing() {
    let dir = TestDir::new();
    let server = RunningContest::start(&dir, SHORT_MATCHES);
    let token = add_team(&dir, "ada");
    dir.run("new ao-effect good").succeeded();
    let accepted = server.submit(&dir, &token, "ao-effect good").succeeded();
    assert_contains(&accepted.stdout, "passed   loads");

    dir.write("bad.lua", "\nif then");
    let refused = server.submit(&dir, &token, "ao-effect bad.lua");
    assert_contains(&refused.stdout, "bad.lua:2");
    assert_eq!(refused.code, Some(1));
    assert_eq!(server.ladder_row("ao-effect", "ada")["number"], 1);

    let mistakes = [
        ("by_wrong", "ao-effect good", "this token is wrong"),
        ("", "ao-effect good", "set BOTYARD_TOKEN"),
        (&token, "ants good", "choose from ao-effect"),
    ];
    for (token, arguments, message) in mistakes {
        assert_contains(&server.submit(&dir, token, arguments).stderr, message);
    }
}

#[test]
fn an_error_in_a_handler_keeps_out_only_a_bot_that_does_not_play() {
    let dir = TestDir::new();
    let server = RunningContest::start(&dir, SHORT_MATCHES);
    let token = add_team(&dir, "ada");
    let error = "Handlers.add('Oops', 'Announcement', function() error('oops') end)";
    let walk = "Handlers.add('Tick', function()
        Send({ Target = Game, Action = 'PlayerMove', Direction = 'Left' })
        Send({ Target = ao.id, Action = 'Tick' })
    end)";
    dir.write("plays.lua", format!("{error}\n{walk}"));
    let accepted = server.submit(&dir, &token, "ao-effect plays.lua").succeeded();
    assert_contains(&accepted.stdout, "warning  handles its messages without errors");

    dir.write("stands.lua", error);
    let refused = server.submit(&dir, &token, "ao-effect stands.lua");
    assert_contains(&refused.stdout, "FAILED   handles its messages without errors");
    assert_eq!(refused.code, Some(1));
}

#[test]
fn a_bad_archive_is_refused_and_uploads_are_limited() {
    let dir = TestDir::new();
    let server = RunningContest::start(&dir, &format!("uploads_per_hour = 5\n{SHORT_MATCHES}"));
    let token = add_team(&dir, "ada");
    let refused = [
        (zip([("../main.lua", Entry::file(""))]), 400, "lies outside the folder"),
        (zip([("main.lua", Entry::Link("../data/contest.db".into()))]), 400, "is a link"),
        (zip([("main.lua", Entry::file(vec![b' '; 129 << 20]))]), 400, "expands past the limit"),
        (b"7z".to_vec(), 400, "not a zip file"),
        (zip([("notes.txt", Entry::file(""))]), 400, "it holds no bot, only notes.txt"),
        (zip([("main.lua", Entry::file(""))]), 429, "too many uploads"),
        (vec![0; (32 << 20) + 1], 413, "up to 32 MiB"),
    ];
    for (bytes, status, message) in refused {
        let reply = server.call("POST /api/games/ao-effect/uploads", &token, bytes);
        assert_contains(&reply.text(), message);
        assert_eq!(reply.status, status);
    }
    assert_eq!(server.json("/api/me", &token)["versions"], json!([]));
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_sandbox_only_lua_is_taken() {
    let dir = TestDir::new();
    let server = RunningContest::start_with(&dir, "PATH=", "");
    let token = add_team(&dir, "ada");
    dir.run("new ants hive").succeeded();
    let refused = server.submit(&dir, &token, "ants hive");
    assert_contains(&refused.stderr, "takes no programs, as the sandbox is not available");
    assert_eq!(server.enter_lua(&token, &lua_printing(""))["status"], "ready");
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn an_upload_is_built_in_the_sandbox_and_sees_no_other_files() {
    let dir = TestDir::new();
    let server = RunningContest::start(&dir, SHORT_ANTS);
    let ada = add_team(&dir, "ada");
    let ben = add_team(&dir, "ben");
    dir.run("new ants hive --lang python").succeeded();
    let windows_file = |text: &str| Entry::file(text.replace('\n', "\r\n"));
    let upload = zip([
        ("hive/bot.toml", windows_file("build = 'sh build.sh'\nrun = './start'\n")),
        ("hive/build.sh", windows_file("cp main.py built.py\necho built it\n")),
        ("hive/start", windows_file("#!/bin/sh\nexec python3 built.py\n")),
        ("hive/main.py", windows_file(&dir.read("hive/main.py"))),
        ("hive/strategy.py", windows_file(&dir.read("hive/strategy.py"))),
        ("__MACOSX/hive/._main.py", Entry::file("")),
    ]);
    dir.write("hive.zip", upload);
    assert_contains(&server.submit(&dir, &ada, "ants hive.zip").succeeded().stdout, "built it\n");
    server.wait_until_rated("ants", "ada");

    let look = format!("ls {} {}; exit 1", dir.quoted_path("data"), dir.quoted_path(".cache"));
    dir.write("prying/look.sh", look);
    for manifest in ["run = 'sh look.sh'", "run = 'true'\nbuild = 'sh look.sh'"] {
        dir.write("prying/bot.toml", manifest);
        let output = server.submit(&dir, &ben, "ants prying").stdout;
        assert_eq!(output.matches("No such file or directory").count(), 2, "{output}");
    }
}

#[test]
fn a_url_is_dialled_only_within_the_allowed_ranges() {
    let dir = TestDir::new();
    let token = add_team(&dir, "ada");
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let submit_at = |server: &RunningContest, host: &str| {
        server.submit(&dir, &token, &format!("empire http://{host}:{port}/"))
    };
    let allows_none = RunningContest::start(&dir, "[games.empire]");
    assert_contains(&submit_at(&allows_none, "127.0.0.1").stderr, "allowed no addresses");
    drop(allows_none);

    let config = "allowed_addresses = ['127.0.0.2/32']\n[games.empire]";
    let allows_another = RunningContest::start(&dir, config);
    for host in ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]", "2130706433"] {
        assert_contains(&submit_at(&allows_another, host).stdout, "outside the allowed ranges");
    }
    assert_never_dialled(&listener);
}

#[test]
fn an_allowed_url_plays_for_one_team_and_is_not_shown() {
    let dir = TestDir::new();
    let config =
        "allowed_addresses = ['127.0.0.1']\n[games.empire]\nsettings = { timeout = '60s' }";
    let server = RunningContest::start(&dir, config);
    let mut bot = dir.start("botyard bot empire greedy --port 0");
    let address = bot.address();
    let entry = format!("empire http://{address}/");
    server.submit(&dir, &add_team(&dir, "ada"), &entry).succeeded();
    server.wait_until_rated("empire", "ada");

    let row = server.ladder_row("empire", "ada");
    assert_eq!(row["faults"], 0);
    let version = server.get(&format!("/api/versions/{}", row["version"].count()), PUBLIC).page();
    assert!(!version.contains(&address), "{version}");
    let taken = server.submit(&dir, &add_team(&dir, "ben"), &entry);
    assert_contains(&taken.stderr, "another team has entered this URL");
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_single_source_file_is_recognised_and_a_virtual_environment_is_explained() {
    let dir = TestDir::new();
    let server = RunningContest::start(&dir, SHORT_ANTS);
    let token = add_team(&dir, "ada");
    dir.write("bot/hive.py", STDIO_HIVE);
    let output = server.submit(&dir, &token, "ants bot/hive.py").succeeded().stdout;
    assert_contains(&output, "recognised a Python bot that starts in hive.py; it talks over stdin");

    dir.write("bot/bot.toml", "run = '.venv/bin/python hive.py'");
    dir.write("bot/.venv/pyvenv.cfg", "");
    dir.write("bot/.venv/bin/python", "");
    let refused = server.submit(&dir, &token, "ants bot");
    assert_contains(&refused.stdout, "virtual environments are left out");
    assert_contains(&refused.stdout, "pip install --target");
    assert_eq!(refused.code, Some(1));
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn an_upload_that_the_server_cannot_check_waits_until_it_can() {
    let dir = TestDir::new();
    // A file lies where the cache is to be.
    dir.write(".cache", "");
    let server = RunningContest::start(&dir, SHORT_ANTS);
    let token = add_team(&dir, "ada");
    dir.write("hive.py", STDIO_HIVE);
    let output = server.submit(&dir, &token, "ants hive.py");
    assert_contains(&output.stdout, "not the bot's fault");
    assert_contains(&output.stderr, "ada v1 is entered, but the server has not checked it yet");
    let status = || server.json("/api/me", &token)["versions"][0]["status"].clone();
    assert_eq!(status(), "checking");

    dir.remove(".cache");
    eventually("it has passed", || status() == "ready");
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_final_does_not_wait_for_an_unchecked_version_that_has_been_replaced() {
    let dir = TestDir::new();
    let before = RunningContest::start(&dir, SHORT_ANTS);
    let token = add_team(&dir, "ada");
    dir.write("old/bot.toml", "run = 'python0.9 hive.py'");
    dir.write("hive.py", STDIO_HIVE);
    assert_contains(&before.submit(&dir, &token, "ants old").stdout, "It lacks `python0.9`");
    before.submit(&dir, &token, "ants hive.py").succeeded();
    drop(before);

    let deadline = jiff::Timestamp::now().strftime("%FT%TZ");
    let server = RunningContest::start(&dir, &format!("deadline = {deadline}\n{SHORT_ANTS}"));
    server.wait_for_status("/api/finals/ants", 200);
}
