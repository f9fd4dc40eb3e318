//! What can be entered, and what cannot.

use std::io::ErrorKind;
use std::net::TcpListener;

use botyard_bots::archive::Entry;

use super::{BRIEF, Contest, add_team, lua, zip};
use crate::yard::{Yard, assert_contains, eventually};

#[test]
fn a_failed_version_leaves_the_last_good_one_playing() {
    let yard = Yard::new();
    let (contest, token) = (Contest::start(&yard, BRIEF), add_team(&yard, "ada"));
    yard.run("new ao-effect good").succeeded();
    assert_contains(
        &contest.submit(&yard, &token, "ao-effect good").succeeded().stdout,
        "passed   loads",
    );
    yard.write("bad.lua", "\nif then");
    let outcome = contest.submit(&yard, &token, "ao-effect bad.lua");
    assert_contains(&outcome.stdout, "bad.lua:2");
    assert_eq!((outcome.code, &contest.row("ao-effect", "ada")["number"]), (Some(1), &1.into()));

    assert_contains(
        &contest.submit(&yard, "by_wrong", "ao-effect good").stderr,
        "this token is wrong",
    );
    assert_contains(&contest.submit(&yard, "", "ao-effect good").stderr, "set BOTYARD_TOKEN");
    assert_contains(&contest.submit(&yard, &token, "ants good").stderr, "choose from ao-effect");
}

#[test]
fn an_error_in_a_handler_keeps_out_only_a_bot_that_does_not_play() {
    let yard = Yard::new();
    let (contest, token) = (Contest::start(&yard, BRIEF), add_team(&yard, "ada"));
    let error = "Handlers.add('Oops', 'Announcement', function() error('oops') end)";
    let walk = "Handlers.add('Tick', function()
        Send({ Target = Game, Action = 'PlayerMove', Direction = 'Left' })
        Send({ Target = ao.id, Action = 'Tick' })
    end)";
    yard.write("plays.lua", format!("{error}\n{walk}"));
    let accepted = contest.submit(&yard, &token, "ao-effect plays.lua").succeeded();
    assert_contains(&accepted.stdout, "warning  handles its messages without errors");

    yard.write("stands.lua", error);
    let refused = contest.submit(&yard, &token, "ao-effect stands.lua");
    assert_contains(&refused.stdout, "FAILED   handles its messages without errors");
    assert_eq!(refused.code, Some(1));
}

#[test]
fn a_bad_archive_is_refused_and_uploads_are_limited() {
    let yard = Yard::new();
    let contest = Contest::start(&yard, &format!("uploads_per_hour = 5\n{BRIEF}"));
    let token = add_team(&yard, "ada");
    let refused = [
        (zip(vec![("../main.lua", Entry::file(""))]), 400, "lies outside the folder"),
        (zip(vec![("main.lua", Entry::Link("../data/contest.db".into()))]), 400, "is a link"),
        (
            zip(vec![("main.lua", Entry::file(vec![b' '; 129 << 20]))]),
            400,
            "expands past the limit",
        ),
        (b"7z".to_vec(), 400, "not a zip file"),
        (zip(vec![("notes.txt", Entry::file(""))]), 400, "it holds no bot, only notes.txt"),
        (zip(vec![("main.lua", Entry::file(""))]), 429, "too many uploads"),
        (vec![0; (32 << 20) + 1], 413, "up to 32 MiB"),
    ];
    for (bytes, status, message) in refused {
        let reply = contest.call("POST /api/games/ao-effect/uploads", &token, bytes);
        assert_contains(&reply.text(), message);
        assert_eq!(reply.status, status);
    }
    assert_eq!(contest.get("/api/me", &token)["versions"], serde_json::json!([]));
}

#[test]
fn without_a_sandbox_only_lua_is_taken() {
    let yard = Yard::new();
    let (contest, token) = (Contest::start_as(&yard, "PATH=", ""), add_team(&yard, "ada"));
    yard.run("new ants hive").succeeded();
    let outcome = contest.submit(&yard, &token, "ants hive");
    assert_contains(&outcome.stderr, "takes no programs, as the sandbox is not available");
    assert_eq!(contest.checked(&token, &contest.upload_lua(&token, &lua("")))["status"], "ready");
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn an_upload_is_built_in_the_sandbox_and_sees_no_other_files() {
    let yard = Yard::new();
    let contest = Contest::start(&yard, "[games.ants]\nsettings = { rounds = 5, timeout = '10s' }");
    let [ada, ben] = ["ada", "ben"].map(|name| add_team(&yard, name));
    yard.run("new ants hive --lang python").succeeded();
    let windows = |text: String| Entry::file(text.replace('\n', "\r\n"));
    let as_made = zip(vec![
        ("hive/bot.toml", windows("build = 'sh build.sh'\nrun = './start'\n".into())),
        ("hive/build.sh", windows("cp main.py built.py\necho built it\n".into())),
        ("hive/start", windows("#!/bin/sh\nexec python3 built.py\n".into())),
        ("hive/main.py", windows(yard.read("hive/main.py"))),
        ("hive/strategy.py", windows(yard.read("hive/strategy.py"))),
        ("__MACOSX/hive/._main.py", Entry::file("")),
    ]);
    yard.write("hive.zip", as_made);
    assert_contains(&contest.submit(&yard, &ada, "ants hive.zip").succeeded().stdout, "built it\n");
    eventually("it is rated", || contest.row("ants", "ada")["rating"].is_number());

    let look =
        format!("ls '{}' '{}'; exit 1", yard.path("data").display(), yard.path(".cache").display());
    yard.write("prying/look.sh", look);
    for manifest in ["run = 'sh look.sh'", "run = 'true'\nbuild = 'sh look.sh'"] {
        yard.write("prying/bot.toml", manifest);
        let output = contest.submit(&yard, &ben, "ants prying").stdout;
        assert_eq!(output.matches("No such file or directory").count(), 2, "{output}");
    }
}

#[test]
fn a_url_is_dialled_only_within_the_allowed_ranges() {
    let yard = Yard::new();
    let (token, listener) = (add_team(&yard, "ada"), TcpListener::bind("127.0.0.1:0").unwrap());
    let port = listener.local_addr().unwrap().port();
    let enter =
        |contest: &Contest, url: &str| contest.submit(&yard, &token, &format!("empire {url}"));
    let closed = Contest::start(&yard, "[games.empire]");
    assert_contains(
        &enter(&closed, &format!("http://127.0.0.1:{port}/")).stderr,
        "allowed no addresses",
    );
    drop(closed);

    let elsewhere = Contest::start(&yard, "allowed_addresses = ['127.0.0.2/32']\n[games.empire]");
    for host in ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]", "2130706433"] {
        let outcome = enter(&elsewhere, &format!("http://{host}:{port}/"));
        assert_contains(&outcome.stdout, "outside the allowed ranges");
    }
    listener.set_nonblocking(true).unwrap();
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    drop(elsewhere);

    let open = Contest::start(&yard, "allowed_addresses = ['127.0.0.1']\n[games.empire]");
    let mut bot = yard.start("botyard bot empire greedy --port 0");
    let address = bot.address();
    bot.keep_reading();
    enter(&open, &format!("http://{address}/")).succeeded();
    eventually("it is rated", || open.row("empire", "ada")["rating"].is_number());
    let row = open.row("empire", "ada");
    assert_eq!(row["faults"], 0);
    assert!(
        !open.get(&format!("/api/versions/{}", row["version"]), "").to_string().contains(&address)
    );
    let taken = open.submit(&yard, &add_team(&yard, "ben"), &format!("empire http://{address}/"));
    assert_contains(&taken.stderr, "another team has entered this URL");
}

const BRIEF_ANTS: &str = "[games.ants]\nsettings = { rounds = 5, timeout = '10s' }";
const STDIO_HIVE: &str = "import json, sys
for line in sys.stdin:
    print(json.dumps(['N'] * len(json.loads(line).get('ants', []))), flush=True)";

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_single_source_file_is_recognised_and_a_virtual_environment_is_explained() {
    let yard = Yard::new();
    let contest = Contest::start(&yard, BRIEF_ANTS);
    let token = add_team(&yard, "ada");
    yard.write("bot/hive.py", STDIO_HIVE);
    let output = contest.submit(&yard, &token, "ants bot/hive.py").succeeded().stdout;
    assert_contains(&output, "recognised a Python bot that starts in hive.py; it talks over stdin");

    yard.write("bot/bot.toml", "run = '.venv/bin/python hive.py'");
    yard.write("bot/.venv/pyvenv.cfg", "");
    yard.write("bot/.venv/bin/python", "");
    let outcome = contest.submit(&yard, &token, "ants bot");
    assert_contains(&outcome.stdout, "virtual environments are left out");
    assert_contains(&outcome.stdout, "pip install --target");
    assert_eq!(outcome.code, Some(1));
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn an_upload_that_the_server_cannot_check_waits_until_it_can() {
    let yard = Yard::new();
    // A file lies where the cache is to be.
    yard.write(".cache", "");
    let contest = Contest::start(&yard, BRIEF_ANTS);
    let token = add_team(&yard, "ada");
    yard.write("hive.py", STDIO_HIVE);
    let outcome = contest.submit(&yard, &token, "ants hive.py");
    assert_contains(&outcome.stdout, "not the bot's fault");
    assert_contains(&outcome.stderr, "ada v1 is entered, and plays once the server has checked it");
    let status = || contest.get("/api/me", &token)["versions"][0]["status"].clone();
    assert_eq!(status(), "checking");

    std::fs::remove_file(yard.path(".cache")).unwrap();
    eventually("it has passed", || status() == "ready");
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_final_does_not_wait_for_an_unchecked_version_that_has_been_replaced() {
    let yard = Yard::new();
    let contest = Contest::start(&yard, BRIEF_ANTS);
    let token = add_team(&yard, "ada");
    yard.write("old/bot.toml", "run = 'python0.9 hive.py'");
    yard.write("hive.py", STDIO_HIVE);
    assert_contains(&contest.submit(&yard, &token, "ants old").stdout, "It lacks `python0.9`");
    contest.submit(&yard, &token, "ants hive.py").succeeded();
    drop(contest);
    let deadline = jiff::Timestamp::now().strftime("%FT%TZ");
    let contest = Contest::start(&yard, &format!("deadline = {deadline}\n{BRIEF_ANTS}"));
    eventually("the final begins", || contest.call("GET /api/finals/ants", "", "").status == 200);
}
