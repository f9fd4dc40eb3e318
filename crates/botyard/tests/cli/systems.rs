//! What each operating system does in its own way: processes, paths, locks and the sandbox.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::io::{ErrorKind, Read};
use std::net::{TcpListener, TcpStream};
use std::path::Path;

use crate::harness::{
    BOTYARD, Json, LONG_WAIT, NO_HURRY, RunningCommand, TestDir, assert_contains, assert_flawless,
    assert_status, eventually, exchange, script_bot, wait_for_some,
};

const QUICK: &str = "--seed 1 --set rounds=5";

/// Starts a match, and gives a connection from each of the hive's three processes.
fn start_forking_hive(dir: &TestDir, flags: &str) -> (RunningCommand, [TcpStream; 3]) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let arguments = format!("{} hive", listener.local_addr().unwrap().port());
    let hive = script_bot("stdio:python3", "forking_hive.py", &arguments);
    let play = dir.start(&format!("botyard play ants {} {flags}", shell_words::quote(&hive)));
    listener.set_nonblocking(true).unwrap();
    let accept = |()| wait_for_some("a process connects", || listener.accept().ok()).0;
    (play, [(); 3].map(accept))
}

fn assert_all_close(connections: [TcpStream; 3]) {
    for mut connection in connections {
        connection.set_nonblocking(false).unwrap();
        connection.set_read_timeout(Some(LONG_WAIT)).unwrap();
        match connection.read(&mut [0]) {
            Ok(bytes) => assert_eq!(bytes, 0),
            Err(error) => assert_eq!(error.kind(), ErrorKind::ConnectionReset),
        }
    }
}

#[test]
#[ignore = "needs Python"]
fn no_process_outlives_a_killed_botyard() {
    let dir = TestDir::new();
    let (mut play, connections) = start_forking_hive(&dir, NO_HURRY);
    play.child.kill().unwrap();
    assert_all_close(connections);
}

#[test]
#[ignore = "needs Python"]
fn no_process_outlives_its_match_while_botyard_runs_on() {
    let dir = TestDir::new();
    let flags = "--set startup=15s --set timeout=100ms --set rounds=1 --watch --no-open";
    let (mut play, connections) = start_forking_hive(&dir, flags);
    assert_all_close(connections);
    play.wait_for("the viewer stays open");
}

/// Puts a copy of a test bot into the folder, under this name with the system's suffix.
fn copy_program(dir: &TestDir, example: &str, name: &str) {
    let original = Path::new(BOTYARD).with_file_name("examples").join(example);
    let copy = dir.path(&format!("{name}{EXE_SUFFIX}"));
    fs::create_dir_all(copy.parent().unwrap()).unwrap();
    fs::copy(format!("{}{EXE_SUFFIX}", original.display()), copy).unwrap();
}

#[test]
fn a_command_finds_its_program_with_either_kind_of_slash_and_without_a_suffix() {
    let dir = TestDir::new();
    copy_program(&dir, "test_hive", "my bot/bin/hive");
    for command in ["./bin/hive", r".\bin\hive", r"bin\hive"] {
        dir.write("my bot/bot.toml", format!("run = '{command}'\r\n"));
        assert_flawless(&dir.json(&format!("play ants 'my bot' {QUICK} {NO_HURRY}")), 0);
    }
    let by_full_path = format!("run:\"{}\"", dir.path("my bot").join("bin").join("hive").display());
    let result = dir.json(&format!("play ants '{by_full_path}' {QUICK} {NO_HURRY}"));
    assert_flawless(&result, 0);
}

#[test]
fn a_crash_is_the_bots_and_a_missing_toolchain_is_the_machines() {
    let dir = TestDir::new();
    let result = dir.json(&format!("play ants 'run:test_hive --fault die' {QUICK} {NO_HURRY}"));
    assert_status(&result, 0, "crashed", "exited with status");
    dir.assert_fails("play ants 'run:gfortran-99 x'", 1, "gfortran-99");
}

#[test]
fn the_same_files_have_the_same_content_hash_on_every_system() {
    let dir = TestDir::new();
    dir.write("ada/main.lua", "require('lib.moves')\n");
    dir.write("ada/lib/moves.lua", "return {}\n");
    dir.json("tournament ao-effect ada idle --games 1 --out cup");
    let entrant = &Json::parse(&dir.read("cup/tournament.json"))["entrants"][0];
    let on_linux = "c6f4c1f897d506332fd9657a1ba0774ba95451a33656eb9e854a35931f5ffa23";
    assert_eq!(entrant["content_hash"], on_linux);
}

/// A Lua bot whose moves hang on what a C library could do in its own way.
const CALCULATING_LUA: &str = "
    local words = { 'b', 'A', 'a', 'B', '_', 'ä' }
    table.sort(words)
    local facts = table.concat({
        table.concat(words), 1e15, 2^63, 0.1, 1e-7, -0.0, 1/0, math.maxinteger, tonumber('0x1p-2'),
        string.format('%5.2f %g %e %x %a', 2.675, 1e21, 12345.678, 255, 0.5), math.random(1000),
        math.sin(1), math.cos(2), math.exp(0.3), math.log(7), 2^0.7, math.atan(1, 3), 7.5 % -2,
    }, ' ')
    print(facts)
    for _, byte in ipairs({ facts:byte(1, -1) }) do math.randomseed(math.random(1000) + byte) end
    Handlers.add('Tick', function()
        local direction = ({ 'Up', 'Down', 'Left', 'Right' })[math.random(4)]
        Send({ Target = Game, Action = 'PlayerMove', Direction = direction })
        Send({ Target = ao.id, Action = 'Tick' })
    end)";

#[test]
fn a_lua_bot_computes_the_same_on_every_system() {
    let dir = TestDir::new();
    dir.write("ada.lua", CALCULATING_LUA);
    let result =
        dir.json("play ao-effect ada.lua idle --seed 1 --set duration=60s --replay m.replay");
    assert_flawless(&result, 0);
    let transcript = dir.stdout("transcript m.replay --seat 0");
    let facts = transcript.lines().find_map(|line| line.strip_prefix("  log    "));
    let on_linux = "AB_abä 1e+15 9.2233720368548e+18 0.1 1e-07 -0.0 inf 9223372036854775807 0.25  \
        2.67 1e+21 1.234568e+04 ff 0x1p-1 636 0.8414709848079 -0.41614683654714 1.349858807576 \
        1.9459101490553 1.6245047927125 0.32175055439664 -0.5";
    assert_eq!(facts, Some(on_linux));
    assert_eq!(
        result["digest"],
        "84b4fb3da1c1bfb8f3e80dab34295e507c2995beabd3e36d86b07afa4b0a82ef"
    );
}

/// Writes two hives into `class`, one of them with a program of its own.
fn write_class(dir: &TestDir) {
    copy_program(dir, "test_hive", "class/ada/hive");
    dir.write("class/ada/bot.toml", "run = './hive'");
    dir.write("class/ben/bot.toml", "run = 'botyard bot ants greedy --stdio'\nprotocol = 'stdio'");
}

fn get(address: &str, path: &str) -> String {
    let request = format!("GET {path} HTTP/1.0\r\nHost: {address}\r\n\r\n");
    exchange(TcpStream::connect(address).unwrap(), &request)
}

fn start_viewer(dir: &TestDir, path: &str) -> (RunningCommand, String) {
    let mut viewer = dir.start(&format!("botyard view {path} --no-open"));
    let url = viewer.wait_for("watch at http://");
    (viewer, url.trim_end_matches('/').to_owned())
}

#[test]
fn a_replay_is_served_to_a_browser() {
    let dir = TestDir::new();
    dir.json(&format!("play ants greedy idle {QUICK} --replay m.replay"));
    let (_viewer, address) = start_viewer(&dir, "m.replay");
    assert_contains(&get(&address, "/matches/1/"), "botyard/viewer.js");
    assert_contains(&get(&address, "/matches/1/header"), r#""game":"ants""#);
    assert_contains(&get(&address, "/matches/1/scenes/0"), " 200 OK");
}

#[test]
fn a_tournament_can_be_watched_while_it_runs_and_goes_on_after_it_is_killed() {
    let dir = TestDir::new();
    write_class(&dir);
    let tournament = |games: u32| {
        let flags = format!("--games {games} --no-sandbox --out cup {QUICK} {NO_HURRY}");
        format!("tournament ants class/ada class/ben idle {flags}")
    };
    let mut running = dir.start(&format!("botyard {}", tournament(100_000)));
    let journal = || fs::read_to_string(dir.path("cup/results.jsonl")).unwrap_or_default();
    eventually("two matches are recorded", || journal().lines().count() > 2);
    let (_viewer, address) = start_viewer(&dir, "cup");
    assert_contains(&get(&address, "/"), "class/ada");
    dir.assert_fails(&tournament(100_000), 2, "another Botyard is using it");
    running.child.kill().unwrap();
    running.finish();

    let before = journal();
    let _resumed = dir.start(&format!("botyard {}", tournament(100_000)));
    eventually("more are recorded", || journal().lines().count() > before.lines().count());
    assert!(journal().starts_with(&before));
}

#[test]
fn a_tournament_ranks_folders_and_zip_files() {
    let dir = TestDir::new();
    write_class(&dir);
    let zip = botyard_bots::archive::Archive::of_sources(&dir.path("class/ben")).unwrap().to_zip();
    dir.write("class/cai.zip", zip);
    dir.write("class/.DS_Store", "");
    // The test starts no shell, and only on Windows does Botyard do without one.
    let bots = if cfg!(windows) { r"'class\*'" } else { "class/ada class/ben class/cai.zip" };
    let flags = format!("--games 1 --no-sandbox --seed 1 --set rounds=60 {NO_HURRY}");
    let result = dir.json(&format!("tournament ants {bots} {flags}"));
    assert_eq!(result["matches"], 6);
    let names = result["standings"].items().iter().map(|row| row["name"].text().replace('\\', "/"));
    assert_eq!(Vec::from_iter(names), ["class/ben", "class/cai.zip", "class/ada"]);
}

#[test]
#[cfg(windows)]
fn a_pattern_may_have_spaces_and_brackets_and_a_swallowed_quote_is_explained() {
    let dir = TestDir::new();
    for path in ["my class [1]/ada.lua", "my class [1]/ben.LUA", "my class 1/cai.lua"] {
        dir.write(path, "print('ready')");
    }
    let result = dir.json(r"play ao-effect 'my class [1]\*.lua' --set duration=1s");
    let names = result["players"].items().iter().map(|player| player["name"].text());
    assert_eq!(Vec::from_iter(names), [r"my class [1]\ada.lua", r"my class [1]\ben.LUA"]);
    // This is the one word that Windows makes of `"my class 1\" idle`.
    dir.assert_fails(r#"play ao-effect 'my class 1" idle'"#, 2, r#"write "my class 1""#);
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_only_windows_would_find_is_named() {
    let cases = [
        ("sh hive.sh", "Hive.SH", "the file is called `Hive.SH`"),
        ("./bot", "bot.bat", "only `bot.bat`, which is a program for Windows"),
        ("bin/hive", "bin/Hive.exe", "only `Hive.exe`"),
        ("./hive", "hive.c", "there is no such file"),
    ];
    for (command, file, cause) in cases {
        let dir = TestDir::new();
        dir.write("ada/bot.toml", format!("run = '{command}'"));
        dir.write(&format!("ada/{file}"), "");
        dir.assert_fails("play ants ada", 2, cause);
    }
}

#[test]
fn a_bot_on_stdio_that_does_not_say_so_is_told_how() {
    let dir = TestDir::new();
    dir.write("ada/bot.toml", "run = 'botyard bot ants greedy --stdio'");
    let output = dir.run(&format!("play ants ada {QUICK} {NO_HURRY}")).succeeded();
    assert_contains(&(output.stdout + &output.stderr), r#"needs protocol = "stdio""#);
}

#[test]
fn a_manifest_that_is_named_in_place_of_its_folder_is_explained() {
    let dir = TestDir::new();
    write_class(&dir);
    let output = dir.run("play ants class/ada/bot.toml");
    output.assert_failed(2, "error: class/ada/bot.toml, line 1: cannot run `./hive`");
    assert_contains(&output.stderr, "so name its folder");
}

#[test]
#[cfg(not(target_os = "linux"))]
fn without_a_sandbox_a_strangers_code_runs_only_when_asked_for() {
    let dir = TestDir::new();
    write_class(&dir);
    let refusal = "only Linux has it\n--no-sandbox runs the bots with your own rights";
    dir.assert_fails("tournament ants class/ada class/ben", 1, refusal);
    dir.assert_fails("play ants class/ada --sandbox", 1, "only Linux has it");
}
