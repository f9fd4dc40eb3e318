//! The starter kits, and the tutorial that builds on one.

use std::fs;
use std::path::MAIN_SEPARATOR_STR;
use std::process::Stdio;

use botyard_link::shell;

use crate::harness::{
    NO_HURRY, RunningCommand, TestDir, assert_contains, assert_flawless, repository, run_to_end,
};

const SHELL: &str = if cfg!(windows) { "cmd /c" } else { "sh -c" };
const FOLDER: &str = "'Zoë’s bot'";
const PROGRAM_LANGUAGES: [&str; 6] = ["python", "javascript", "java", "rust", "cpp", "go"];

/// Checks that a kit passes `check`, beats `random` while it logs and draws, and joins a host as
/// its README says.
fn assert_works(game: &str, language: &str) {
    let dir = TestDir::new();
    dir.run(&format!("new {game} {FOLDER} --lang {language}")).succeeded();
    let report = dir.json(&format!("check {game} {FOLDER} {NO_HURRY}"));
    for step in report["checks"].items() {
        assert!(step["detail"].is_null(), "{report}");
    }
    for seed in 1..=2 {
        let flags = format!("--seed {seed} {NO_HURRY} --replay m.replay");
        let result = dir.json(&format!("play {game} random {FOLDER} {flags}"));
        assert_flawless(&result, 1);
        assert_eq!(result["players"][0]["rank"], 2);
        assert_eq!(result["players"][1]["name"], "Zoë-s-bot");
    }

    let transcript = dir.stdout("transcript m.replay --seat 1");
    let log: Vec<_> =
        transcript.lines().filter_map(|line| line.strip_prefix("  log    ")).collect();
    assert!(log.iter().any(|line| line.starts_with("@draw {")), "it draws nothing");
    assert!(log.iter().any(|line| !line.starts_with("@draw {")), "it logs nothing");
    let rerun = dir.json(&format!("rerun m.replay --seat 1 {FOLDER}"));
    assert!(rerun["first_difference"].is_null(), "{rerun}");

    // On macOS, the loopback has no other address than the usual one.
    let ip = if cfg!(target_os = "macos") { "127.0.0.1" } else { "127.0.0.2" };
    assert_joins(&dir, game, ip, ip);
}

/// Checks that the kit plays two matches at a host that listens on `ip`, and is reached as `name`.
fn assert_joins(dir: &TestDir, game: &str, ip: &str, name: &str) {
    let short = if game == "ao-effect" {
        "--set latency=20ms --set wait=1s --set duration=1s"
    } else {
        "--set rounds=5"
    };
    let flags = format!("--listen {ip}:0 --matches 2 {short} {NO_HURRY} --json");
    let mut host = dir.start(&format!("botyard host {game} idle {flags}"));
    let address = host.address().replace(ip, name);

    let readme = dir.read("Zoë’s bot/README.md");
    let mut command = dir.command(SHELL);
    command.arg(join_line(&readme, &address)).current_dir(dir.path("Zoë’s bot"));
    // On Windows, Python writes to a pipe in the machine's code page.
    command.stdin(Stdio::piped()).env("PYTHONUTF8", "1");
    let mut bot = RunningCommand::new(command);
    let results = host.finish().json_lines();
    assert_eq!(results.len(), 2);
    for result in &results {
        assert_flawless(result, 1);
    }
    bot.close_stdin();
    bot.finish();
}

/// The commands with which a kit's README joins a host on this system, as one line.
fn join_line(readme: &str, address: &str) -> String {
    let block_in = |language: &str| {
        let mut blocks = readme.split("```").filter_map(|block| block.strip_prefix(language));
        blocks.find(|block| block.contains("HOST:PORT") && !block.contains("botyard join"))
    };
    let for_windows = if cfg!(windows) { block_in("powershell\n") } else { None };
    let line = for_windows.or(block_in("sh\n")).unwrap().trim().replace('\n', " && ");
    line.replace("HOST:PORT", &shell::quote(address))
}

#[test]
fn the_lua_kit_works() {
    assert_works("ao-effect", "lua");
}

#[test]
fn the_rust_kits_work() {
    assert_works("ants", "rust");
    assert_works("empire", "rust");
}

#[test]
#[ignore = "needs Python"]
fn the_python_kits_work() {
    assert_works("ants", "python");
    assert_works("empire", "python");
    assert_works("ao-effect", "python");
}

#[test]
#[ignore = "needs Node"]
fn the_javascript_kits_work() {
    assert_works("ants", "js");
    assert_works("empire", "js");
}

#[test]
#[ignore = "needs Java"]
fn the_java_kits_work() {
    assert_works("ants", "java");
    assert_works("empire", "java");
}

#[test]
#[ignore = "needs g++"]
fn the_cpp_kits_work() {
    assert_works("ants", "cpp");
    assert_works("empire", "cpp");
}

#[test]
#[ignore = "needs Go"]
fn the_go_kits_work() {
    assert_works("ants", "go");
    assert_works("empire", "go");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs bubblewrap, g++ and Go"]
fn the_cpp_and_go_kits_build_and_play_in_the_sandbox() {
    for game in ["ants", "empire"] {
        let dir = TestDir::new();
        dir.run(&format!("new {game} ada --lang cpp")).succeeded();
        dir.run(&format!("new {game} ben --lang go")).succeeded();
        let result = dir.json(&format!("play {game} ada ben --sandbox --set rounds=5 {NO_HURRY}"));
        assert_flawless(&result, 0);
        assert_flawless(&result, 1);
    }
}

fn assert_joins_over_ipv6_and_by_name(game: &str, languages: &[&str]) {
    for language in languages {
        // A failure's output then ends with the kit that failed.
        println!("the {language} kit of {game}");
        let dir = TestDir::new();
        dir.run(&format!("new {game} {FOLDER} --lang {language}")).succeeded();
        assert_joins(&dir, game, "[::1]", "[::1]");
        assert_joins(&dir, game, "127.0.0.1", "localhost");
    }
}

#[test]
#[ignore = "needs IPv6, Python, Node, Java, g++ and Go"]
fn the_ants_kits_join_over_ipv6_and_by_name() {
    assert_joins_over_ipv6_and_by_name("ants", &PROGRAM_LANGUAGES);
}

#[test]
#[ignore = "needs IPv6, Python, Node, Java, g++ and Go"]
fn the_empire_kits_join_over_ipv6_and_by_name() {
    assert_joins_over_ipv6_and_by_name("empire", &PROGRAM_LANGUAGES);
}

#[test]
#[ignore = "needs IPv6 and Python"]
fn the_ao_effect_kits_join_over_ipv6_and_by_name() {
    assert_joins_over_ipv6_and_by_name("ao-effect", &["lua", "python"]);
}

#[test]
fn new_replaces_no_file_and_then_writes_none() {
    let dir = TestDir::new();
    for (folder, file, language) in [("a", "a/README.md", "python"), ("b", "b/src", "rust")] {
        dir.write(file, "mine");
        let new = format!("new ants {folder} --lang {language}");
        dir.assert_fails(
            &new,
            2,
            &format!("{}: it exists already", file.replace('/', MAIN_SEPARATOR_STR)),
        );
        assert_eq!(dir.path(folder).read_dir().unwrap().count(), 1);
        assert_eq!(dir.read(file), "mine");
    }
    let message = "unknown language `lua`; choose from python, javascript, java, rust, cpp, go";
    dir.assert_fails("new ants c --lang lua", 2, message);
}

#[test]
#[cfg(unix)]
fn what_cannot_start_is_named_before_any_match() {
    let dir = TestDir::new();
    let message = "cannot run `missing.sh`: there is no such file";
    dir.assert_fails("check ants 'run:sh -u missing.sh'", 2, message);
    dir.assert_fails("check ao-effect missing.lua", 2, "missing.lua: cannot read it");
    let mut host = dir.start("botyard host empire --listen 0");
    let taken = host.address();
    dir.assert_fails(&format!("host ants --listen {taken}"), 1, "Address already in use");
}

/// Has `shell` run the tutorial's shell blocks, and pastes each of its other blocks over the kit's
/// class. Gives all that the commands printed.
fn follow_tutorial(dir: &TestDir, shell: &str) -> String {
    let page = fs::read_to_string(repository().join("docs/tutorial.md")).unwrap();
    let mut output = String::new();
    for block in page.split("```").skip(1).step_by(2) {
        let (language, code) = block.split_once('\n').unwrap();
        if language == "sh" {
            for line in code.lines() {
                let mut command = dir.command(shell);
                command.arg(line);
                output += &run_to_end(command).succeeded().stdout;
            }
        } else {
            let strategy = dir.read("my-hive/strategy.py");
            let before_class = strategy.split("class Hive").next().unwrap();
            dir.write("my-hive/strategy.py", format!("{before_class}{code}"));
        }
    }
    output
}

fn assert_tutorial_works(dir: &TestDir, shell: &str) {
    let output = follow_tutorial(dir, shell);
    let verdicts = output.lines().filter_map(|line| line.split_once(" wins ("));
    let winners: Vec<_> = verdicts.map(|(winner, _)| winner).collect();
    assert_eq!(winners, ["greedy", "my-hive"]);
    assert_contains(&output, "no answer differs");
}

#[test]
#[ignore = "needs Python, zsh and PowerShell"]
fn the_tutorial_works_in_zsh_and_powershell() {
    assert_tutorial_works(&TestDir::new(), "zsh -f -c");
    let powershell = "env POWERSHELL_TELEMETRY_OPTOUT=1 pwsh -NoProfile -Command";
    assert_tutorial_works(&TestDir::new(), powershell);
}

#[test]
#[ignore = "needs Python"]
fn the_tutorial_works_word_for_word() {
    let dir = TestDir::new();
    assert_tutorial_works(&dir, SHELL);

    let beats_greedy = |seed: &u32| {
        let result = dir.json(&format!("play ants my-hive greedy --seed {seed} {NO_HURRY}"));
        result["players"][1]["rank"] == 2
    };
    assert!((2..10).filter(beats_greedy).count() >= 7);
}
