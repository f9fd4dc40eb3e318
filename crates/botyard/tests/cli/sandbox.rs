//! `--sandbox`: what a bot can do in it, and what it cannot.

use std::io::ErrorKind;
use std::net::TcpListener;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::{fs, path::Path};

use serde_json::Value;

use crate::yard::{
    BOTYARD, Running, Yard, assert_contains, assert_fate, assert_flawless, repository,
};

pub fn add_hive(yard: &Yard, folder: &str, attempt: &str) {
    yard.write(&format!("{folder}/hive.py"), include_str!("../bots/prying_hive.py"));
    yard.write(&format!("{folder}/bot.toml"), format!("run = \"python3 hive.py {attempt}\""));
}

/// Its opponent has the same fixed ports, and is never harmed.
fn play(yard: &Yard, attempt: &str, flags: &str) -> Value {
    add_hive(yard, "prying", attempt);
    add_hive(yard, "honest", "nothing");
    let flags = format!("--set rounds=4 --set timeout=10s --replay m.replay {flags}");
    let mut command =
        yard.command(&format!("botyard play ants prying honest --sandbox --json {flags}"));
    command.env("SECRET", "canary");
    let result = Running::new(command).finish().json_lines().remove(0);
    assert_flawless(&result, 1);
    result
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_bot_sees_nothing_but_its_own_folder() {
    let yard = Yard::new();
    yard.write("canary", "secret");
    fs::create_dir(yard.path("prying")).unwrap();
    symlink(yard.path("canary"), yard.path("prying/link")).unwrap();
    let canary = yard.path("canary").display().to_string();
    for path in [&canary, "link", "../honest/hive.py", "/etc/shadow"] {
        assert_fate(&play(&yard, &format!("read '{path}'"), ""), 0, "crashed", "No such file");
    }
    assert_fate(&play(&yard, "read /proc/1/environ", ""), 0, "crashed", "Permission denied");
    assert_flawless(&play(&yard, "environment", ""), 0);
    assert_contains(&yard.run("transcript m.replay --seat 0").stdout, "came of it: (False, None)");

    let result = yard.json("play ants 'run:python3 -X utf8 prying/hive.py read canary' --sandbox");
    assert_fate(&result, 0, "crashed", "No such file or directory: 'canary'");
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn what_a_bot_writes_beside_itself_is_gone_in_the_next_match() {
    let yard = Yard::new();
    // It makes a folder, which would fail if the folder were still there.
    for _ in 0..2 {
        assert_flawless(&play(&yard, "write", ""), 0);
    }
    assert!(!yard.path("prying/left-behind").exists());
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_bot_reaches_no_listener_and_no_other_seat() {
    let (yard, listener) = (Yard::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let dial = format!("dial {}", listener.local_addr().unwrap().port());
    assert_fate(&play(&yard, &dial, ""), 0, "crashed", "Connection refused");
    listener.set_nonblocking(true).unwrap();
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);

    let result = play(&yard, "impersonate", "");
    assert_eq!(result["players"][0]["name"], "impersonate");
    assert_eq!(result["players"][1]["name"], "nothing");
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn each_limit_holds() {
    let yard = Yard::new();
    let cases = [
        ("fork", "max_processes=20", "crashed", "Resource temporarily unavailable"),
        ("hoard", "max_memory=100MB", "over-budget", "went past max_memory, 100.0 MB"),
        ("hide", "max_memory=100MB", "crashed", "Function not implemented"),
        ("fill", "max_disk=10MB", "crashed", "No space left on device"),
        ("spin", "max_cpu_time=1s", "over-budget", "went past max_cpu_time, 1s"),
    ];
    for (attempt, limit, status, reason) in cases {
        assert_fate(&play(&yard, attempt, &format!("--set {limit}")), 0, status, reason);
    }
    for attempt in ["fork", "fill"] {
        assert_flawless(&play(&yard, attempt, ""), 0);
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_server_is_found_on_any_port_and_plays_as_it_does_outside() {
    let yard = Yard::new();
    let digest = |bot: &str, flags| {
        let result = yard.json(&format!(
            "play empire 'run:botyard bot empire greedy {bot}' random --seed 3 {flags}"
        ));
        assert_flawless(&result, 0);
        result["digest"].clone()
    };
    assert_eq!(digest("--port 8123", "--sandbox"), digest("", ""));
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_bot_may_open_its_streams_by_name() {
    let yard = Yard::new();
    yard.write("bot/bot.toml", "run = 'sh -e main.sh'\nprotocol = 'stdio'");
    yard.write("bot/main.sh", "read line < /dev/stdin; : > /dev/stdout; echo opened > /dev/stderr");
    assert_fate(&yard.json("play ants bot --sandbox"), 0, "crashed", "its output ends: opened");
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_build_is_confined_too_and_runs_once() {
    let yard = Yard::new();
    yard.write("canary", "secret");
    yard.write("bot/bot.toml", "build = 'sh make.sh'\nrun = './made'\nprotocol = 'stdio'");
    yard.write("bot/make.sh", format!("cat '{}'", yard.path("canary").display()));
    yard.assert_fails("play ants bot --sandbox", 1, "No such file");

    yard.write("bot/make.sh", "printf '#!/bin/sh\\necho built >&2' > made; chmod 700 made");
    for builds in [true, false] {
        let outcome = yard.run("play ants bot --sandbox").succeeded();
        assert_eq!(outcome.stderr.contains("building"), builds);
        assert_contains(&outcome.stdout, "its output ends: built");
    }
    assert!(!yard.path("bot/made").exists());
}

#[test]
fn no_link_leads_botyard_itself_out_of_a_folder() {
    let yard = Yard::new();
    yard.write("canary", "secret words");
    yard.write("lua/bot.toml", "lua = 'bot.lua'");
    yard.write("linked/README", "");
    symlink(yard.path("canary"), yard.path("lua/bot.lua")).unwrap();
    symlink(yard.path("canary"), yard.path("linked/bot.toml")).unwrap();
    yard.assert_fails("play ao-effect lua idle --sandbox", 2, "unknown Lua file");
    yard.assert_fails("play ants linked --sandbox", 2, "links to outside the folder");
}

#[test]
fn without_bubblewrap_no_bot_runs() {
    let yard = Yard::new();
    let mut command =
        yard.command(&format!("'{BOTYARD}' play ants 'run:/bin/sh -c \": >ran\"' --sandbox"));
    command.env("PATH", "/nowhere");
    let outcome = Running::new(command).finish();
    assert_contains(&outcome.stderr, "apt install bubblewrap");
    assert!(outcome.code == Some(1) && !yard.path("ran").exists());
    yard.assert_fails("play ants idle --set max_disk=1GB", 2, "add --sandbox");
    yard.assert_fails("play ants idle --sandbox --set max_disk=5", 2, "expected a size");
    yard.assert_fails("play ants idle --sandbox --set max_dsk=5", 2, "max_disk");
}

/// The command that `docs/sandbox.md` gives for trying the sandbox.
fn trial_command() -> String {
    let page = fs::read_to_string(repository().join("docs/sandbox.md")).unwrap();
    page.lines().find(|line| line.starts_with("botyard check")).unwrap().to_owned()
}

#[test]
#[ignore = "needs bubblewrap"]
fn the_documented_trial_passes_where_the_sandbox_works() {
    Yard::new().start(&trial_command()).finish().succeeded();
}

#[test]
fn the_documented_trial_says_why_the_sandbox_fails() {
    let yard = Yard::new();
    yard.write("old/bwrap", "#!/bin/sh\necho 'bwrap: Unknown option --size' >&2; exit 1");
    fs::set_permissions(yard.path("old/bwrap"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = yard.command("sh -c");
    command.arg(format!("PATH=\"$PWD/old:$PATH\" {}", trial_command()));
    let outcome = Running::new(command).finish();
    assert_eq!(outcome.code, Some(1));
    assert_contains(&outcome.stderr, "the sandbox is not available: bwrap: Unknown option --size");
    assert_contains(&outcome.stderr, "bubblewrap 0.8 or later");
}

const KITS: [(&str, &[&str]); 3] = [
    ("ants", &["python", "javascript", "java", "rust"]),
    ("empire", &["python", "javascript", "java", "rust"]),
    ("ao-effect", &["python", "lua"]),
];

fn assert_kits_play(yard: &Yard, run: impl Fn(&str) -> Value) {
    for (game, languages) in KITS {
        for language in languages {
            yard.run(&format!("new {game} {game}-{language} --lang {language}")).succeeded();
            let short = if game == "ao-effect" { "duration=5s" } else { "rounds=10" };
            assert_flawless(
                &run(&format!("play {game} {game}-{language} idle --sandbox --set {short}")),
                0,
            );
        }
    }
}

#[test]
#[ignore = "needs bubblewrap, Python, Node and Java"]
fn every_kit_builds_and_plays() {
    let yard = Yard::new();
    assert_kits_play(&yard, |arguments| yard.json(arguments));
    assert_eq!(yard.json("check ants ants-rust --sandbox")["ok"], true);
    yard.json("play empire empire-rust idle --sandbox --replay m.replay");
    assert!(
        yard.json("rerun m.replay --seat 0 empire-rust --sandbox")["first_difference"].is_null()
    );
}

/// Root's toolchains may lie in its home, so this lends the user a Rust of its own.
#[test]
#[ignore = "needs bubblewrap, Python, Node and Java"]
fn every_kit_builds_and_plays_for_an_ordinary_user() {
    const NOBODY: u32 = 65534;
    let yard = Yard::new();
    fs::set_permissions(yard.path(""), fs::Permissions::from_mode(0o777)).unwrap();
    let rust = yard.start("rustc --print sysroot").finish().stdout;
    for (from, to) in [(Path::new(rust.trim()), "rust"), (Path::new(BOTYARD), "program")] {
        let mut copy = yard.command("sh -c 'cp -al \"$0\" \"$1\" || cp -RT \"$0\" \"$1\"'");
        copy.arg(from).arg(to);
        Running::new(copy).finish().succeeded();
    }
    let path = format!("{}:{}", yard.path("rust/bin").display(), std::env::var("PATH").unwrap());
    assert_kits_play(&yard, |arguments| {
        let mut command = yard.command(&format!("./program {arguments} --json"));
        if rustix::process::getuid().is_root() {
            command.uid(NOBODY).gid(NOBODY).env("HOME", yard.path(""));
        }
        command.env("PATH", &path);
        Running::new(command).finish().json_lines().remove(0)
    });
}

#[test]
fn a_bot_cannot_start_another_bots_program() {
    let yard = Yard::new();
    yard.write("strong/start", "#!/bin/sh\nexec test_hive");
    fs::set_permissions(yard.path("strong/start"), fs::Permissions::from_mode(0o755)).unwrap();
    yard.write("copycat/bot.toml", format!("run = \"'{}'\"", yard.path("strong/start").display()));
    yard.assert_fails(
        "play ants copycat --sandbox",
        2,
        "must lie in the bot's folder or be on PATH",
    );
}
