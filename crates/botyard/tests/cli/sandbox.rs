//! `--sandbox`: what a bot can do in it, and what it cannot.

use std::fs::{self, Permissions};
use std::net::TcpListener;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;

use crate::harness::{
    BOTYARD, Json, NO_HURRY, TestDir, add_prying_hive, assert_contains, assert_flawless,
    assert_never_dialled, assert_status, repository, run_to_end,
};

/// Plays a hive that tries what `attempt` names. Its opponent has the same fixed ports, and must
/// come to no harm.
fn play(dir: &TestDir, attempt: &str, flags: &str) -> Json {
    add_prying_hive(dir, "prying", attempt);
    add_prying_hive(dir, "honest", "nothing");
    let flags = format!("--sandbox --json --set rounds=4 {NO_HURRY} --replay m.replay {flags}");
    let mut command = dir.command(&format!("botyard play ants prying honest {flags}"));
    command.env("SECRET", "canary");
    let result = run_to_end(command).json();
    assert_flawless(&result, 1);
    result
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_bot_sees_nothing_but_its_own_folder() {
    let dir = TestDir::new();
    dir.write("canary", "secret");
    fs::create_dir(dir.path("prying")).unwrap();
    symlink(dir.path("canary"), dir.path("prying/link")).unwrap();
    let canary = dir.path("canary").display().to_string();
    for path in [&canary, "link", "../honest/hive.py", "/etc/shadow"] {
        assert_status(&play(&dir, &format!("read '{path}'"), ""), 0, "crashed", "No such file");
    }
    assert_status(&play(&dir, "read /proc/1/environ", ""), 0, "crashed", "Permission denied");
    assert_flawless(&play(&dir, "environment", ""), 0);
    assert_contains(&dir.stdout("transcript m.replay --seat 0"), "came of it: (False, None)");

    let result = dir.json("play ants 'run:python3 -X utf8 prying/hive.py read canary' --sandbox");
    assert_status(&result, 0, "crashed", "No such file or directory: 'canary'");
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn what_a_bot_writes_beside_itself_is_gone_in_the_next_match() {
    let dir = TestDir::new();
    // It makes a folder, which would fail if the folder were still there.
    for _ in 0..2 {
        assert_flawless(&play(&dir, "write", ""), 0);
    }
    assert!(!dir.path("prying/left-behind").exists());
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_bot_reaches_no_listener_and_no_other_seat() {
    let dir = TestDir::new();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let dial = format!("dial {}", listener.local_addr().unwrap().port());
    assert_status(&play(&dir, &dial, ""), 0, "crashed", "Connection refused");
    assert_never_dialled(&listener);

    let result = play(&dir, "impersonate", "");
    assert_eq!(result["players"].column("name"), ["impersonate", "nothing"]);
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn each_limit_holds() {
    let dir = TestDir::new();
    let cases = [
        ("fork", "max_processes=20", "crashed", "Resource temporarily unavailable"),
        ("hoard", "max_memory=100MB", "over-budget", "went past max_memory, 100.0 MB"),
        ("hide", "max_memory=100MB", "crashed", "Function not implemented"),
        ("fill", "max_disk=10MB", "crashed", "No space left on device"),
        ("spin", "max_cpu_time=1s", "over-budget", "went past max_cpu_time, 1s"),
    ];
    for (attempt, limit, status, reason) in cases {
        assert_status(&play(&dir, attempt, &format!("--set {limit}")), 0, status, reason);
    }
    for attempt in ["fork", "fill"] {
        assert_flawless(&play(&dir, attempt, ""), 0);
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_server_is_found_on_any_port_and_plays_as_it_does_outside() {
    let dir = TestDir::new();
    let digest = |bot_flags: &str, flags: &str| {
        let bot = format!("'run:botyard bot empire greedy {bot_flags}'");
        let result = dir.json(&format!("play empire {bot} random --seed 3 {NO_HURRY} {flags}"));
        assert_flawless(&result, 0);
        result["digest"].text().to_owned()
    };
    assert_eq!(digest("--port 8123", "--sandbox"), digest("", ""));
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_bot_may_open_its_streams_by_name() {
    let dir = TestDir::new();
    dir.write("bot/bot.toml", "run = 'sh -e main.sh'\nprotocol = 'stdio'");
    dir.write("bot/main.sh", "read line < /dev/stdin; : > /dev/stdout; echo opened > /dev/stderr");
    assert_status(&dir.json("play ants bot --sandbox"), 0, "crashed", "its output ends: opened");
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_build_is_confined_too_and_runs_once() {
    let dir = TestDir::new();
    dir.write("canary", "secret");
    dir.write("bot/bot.toml", "build = 'sh make.sh'\nrun = './made'\nprotocol = 'stdio'");
    dir.write("bot/make.sh", format!("cat {}", dir.quoted_path("canary")));
    dir.assert_fails("play ants bot --sandbox", 1, "No such file");

    dir.write("bot/make.sh", "printf '#!/bin/sh\\necho built >&2' > made; chmod 700 made");
    for builds in [true, false] {
        let output = dir.run("play ants bot --sandbox").succeeded();
        assert_eq!(output.stderr.contains("building"), builds);
        assert_contains(&output.stdout, "its output ends: built");
    }
    assert!(!dir.path("bot/made").exists());
}

#[test]
fn no_link_leads_botyard_itself_out_of_a_folder() {
    let dir = TestDir::new();
    dir.write("canary", "secret words");
    dir.write("lua/bot.toml", "lua = 'bot.lua'");
    dir.write("linked/README", "");
    symlink(dir.path("canary"), dir.path("lua/bot.lua")).unwrap();
    symlink(dir.path("canary"), dir.path("linked/bot.toml")).unwrap();
    dir.assert_fails("play ao-effect lua idle --sandbox", 2, "unknown Lua file");
    dir.assert_fails("play ants linked --sandbox", 2, "links to outside the folder");
}

#[test]
fn without_bubblewrap_no_bot_runs() {
    let dir = TestDir::new();
    let bot = "'run:/bin/sh -c \": >ran\"'";
    let mut command = dir.command(&format!("'{BOTYARD}' play ants {bot} --sandbox"));
    command.env("PATH", "/nowhere");
    run_to_end(command).assert_failed(1, "apt install bubblewrap");
    assert!(!dir.path("ran").exists());
    dir.assert_fails("play ants idle --set max_disk=1GB", 2, "add --sandbox");
    dir.assert_fails("play ants idle --sandbox --set max_disk=5", 2, "expected a size");
    dir.assert_fails("play ants idle --sandbox --set max_dsk=5", 2, "max_disk");
}

/// The command that `docs/sandbox.md` gives for trying the sandbox.
fn documented_check() -> String {
    let page = fs::read_to_string(repository().join("docs/sandbox.md")).unwrap();
    page.lines().find(|line| line.starts_with("botyard check")).unwrap().to_owned()
}

#[test]
#[ignore = "needs bubblewrap"]
fn the_documented_check_passes_where_the_sandbox_works() {
    TestDir::new().start(&documented_check()).finish().succeeded();
}

#[test]
fn the_documented_check_says_why_the_sandbox_fails() {
    let dir = TestDir::new();
    dir.write_executable("old/bwrap", "#!/bin/sh\necho 'bwrap: Unknown option --size' >&2; exit 1");
    let mut command = dir.command("sh -c");
    command.arg(format!("PATH=\"$PWD/old:$PATH\" {}", documented_check()));
    let output = run_to_end(command);
    assert_eq!(output.code, Some(1));
    assert_contains(&output.stderr, "the sandbox is not available: bwrap: Unknown option --size");
    assert_contains(&output.stderr, "bubblewrap 0.8 or later");
}

/// Each game, a setting that makes its match short, and the languages of its kits.
const KITS: [(&str, &str, &[&str]); 3] = [
    ("ants", "rounds=10", &["python", "javascript", "java", "rust"]),
    ("empire", "rounds=10", &["python", "javascript", "java", "rust"]),
    ("ao-effect", "duration=5s", &["python", "lua"]),
];

/// `run` gives the result of `botyard` with some arguments.
fn assert_kits_play(dir: &TestDir, run: impl Fn(&str) -> Json) {
    for (game, short, languages) in KITS {
        for language in languages {
            let kit = format!("{game}-{language}");
            dir.run(&format!("new {game} {kit} --lang {language}")).succeeded();
            let result = run(&format!("play {game} {kit} idle --sandbox --set {short} {NO_HURRY}"));
            assert_flawless(&result, 0);
        }
    }
}

#[test]
#[ignore = "needs bubblewrap, Python, Node and Java"]
fn every_kit_builds_and_plays() {
    let dir = TestDir::new();
    assert_kits_play(&dir, |arguments| dir.json(arguments));
    assert_eq!(dir.json(&format!("check ants ants-rust --sandbox {NO_HURRY}"))["ok"], true);
    dir.json(&format!("play empire empire-rust idle --sandbox {NO_HURRY} --replay m.replay"));
    let rerun = dir.json("rerun m.replay --seat 0 empire-rust --sandbox");
    assert!(rerun["first_difference"].is_null(), "{rerun}");
}

/// Root's toolchains may lie in its home, so this lends the user a Rust of its own.
#[test]
#[ignore = "needs bubblewrap, Python, Node and Java"]
fn every_kit_builds_and_plays_for_an_ordinary_user() {
    const NOBODY: u32 = 65534;
    let dir = TestDir::new();
    fs::set_permissions(dir.path(""), Permissions::from_mode(0o777)).unwrap();
    let sysroot = dir.start("rustc --print sysroot").finish().succeeded().stdout;
    for (from, to) in [(sysroot.trim(), "rust"), (BOTYARD, "program")] {
        let mut copy = dir.command("sh -c 'cp -al \"$0\" \"$1\" || cp -RT \"$0\" \"$1\"'");
        copy.arg(from).arg(to);
        run_to_end(copy).succeeded();
    }
    let path = format!("{}:{}", dir.path("rust/bin").display(), std::env::var("PATH").unwrap());
    assert_kits_play(&dir, |arguments| {
        let mut command = dir.command(&format!("./program {arguments} --json"));
        if rustix::process::getuid().is_root() {
            command.uid(NOBODY).gid(NOBODY).env("HOME", dir.path(""));
        }
        command.env("PATH", &path);
        run_to_end(command).json()
    });
}

#[test]
fn a_bot_cannot_start_another_bots_program() {
    let dir = TestDir::new();
    dir.write_executable("strong/start", "#!/bin/sh\nexec test_hive");
    dir.write("copycat/bot.toml", format!("run = \"{}\"", dir.quoted_path("strong/start")));
    dir.assert_fails(
        "play ants copycat --sandbox",
        2,
        "must lie in the bot's folder or be on PATH",
    );
}
