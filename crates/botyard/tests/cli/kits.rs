//! The starter kits, and the tutorial that builds on one.

use std::process::Stdio;

use crate::yard::{Running, Yard, assert_contains, assert_flawless, repository};

const FOLDER: &str = "'Zoë’s bot'";
const PROGRAM_LANGUAGES: [&str; 6] = ["python", "javascript", "java", "rust", "cpp", "go"];

/// It passes the check, beats `random` while it logs and draws, and joins a host as its README says.
fn assert_works(game: &str, language: &str) {
    let yard = Yard::new();
    yard.run(&format!("new {game} {FOLDER} --lang {language}")).succeeded();
    let report = yard.json(&format!("check {game} {FOLDER}"));
    assert!(
        report["checks"].as_array().unwrap().iter().all(|it| it["detail"].is_null()),
        "{report}"
    );
    for seed in 1..=2 {
        let result =
            yard.json(&format!("play {game} random {FOLDER} --seed {seed} --replay m.replay"));
        assert_flawless(&result, 1);
        assert_eq!(
            (&result["players"][0]["rank"], &result["players"][1]["name"]),
            (&2.into(), &"Zoë-s-bot".into())
        );
    }
    let transcript = yard.run("transcript m.replay --seat 1").stdout;
    let log = Vec::from_iter(transcript.lines().filter_map(|line| line.strip_prefix("  log    ")));
    assert!(
        [true, false]
            .iter()
            .all(|&drawn| log.iter().any(|line| line.starts_with("@draw {") == drawn))
    );
    assert!(yard.json(&format!("rerun m.replay --seat 1 {FOLDER}"))["first_difference"].is_null());

    assert_joins(&yard, game, "127.0.0.2", "127.0.0.2");
}

/// The kit plays two matches at a host that listens on `ip`, which it is told to reach as `name`.
fn assert_joins(yard: &Yard, game: &str, ip: &str, name: &str) {
    let short = if game == "ao-effect" {
        "--set latency=20ms --set wait=1s --set duration=1s"
    } else {
        "--set rounds=5"
    };
    let mut host =
        yard.start(&format!("botyard host {game} idle --listen {ip}:0 --matches 2 {short} --json"));
    let address = host.address().replace(ip, name);
    let readme = yard.read("Zoë’s bot/README.md");
    let join = readme
        .lines()
        .find(|line| line.contains("HOST:PORT"))
        .unwrap()
        .replace("HOST:PORT", &format!("'{address}'"));
    let mut command = yard.command("sh -c");
    command
        .arg(format!("cd {FOLDER} && {join}"))
        .env("XDG_DATA_HOME", yard.path("data"))
        .stdin(Stdio::piped());
    let mut bot = Running::new(command);
    let results = host.finish().json_lines();
    assert_eq!(results.len(), 2);
    results.iter().for_each(|result| assert_flawless(result, 1));
    bot.child.stdin.take();
    bot.finish();
}

#[test]
fn the_lua_kit_works() {
    assert_works("ao-effect", "lua");
}

#[test]
fn the_rust_kits_work() {
    ["ants", "empire"].into_iter().for_each(|game| assert_works(game, "rust"));
}

#[test]
#[ignore = "needs Python"]
fn the_python_kits_work() {
    ["ants", "empire", "ao-effect"].into_iter().for_each(|game| assert_works(game, "python"));
}

#[test]
#[ignore = "needs Node"]
fn the_javascript_kits_work() {
    ["ants", "empire"].into_iter().for_each(|game| assert_works(game, "js"));
}

#[test]
#[ignore = "needs Java"]
fn the_java_kits_work() {
    ["ants", "empire"].into_iter().for_each(|game| assert_works(game, "java"));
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
#[ignore = "needs bubblewrap, g++ and Go"]
fn the_cpp_and_go_kits_build_and_play_in_the_sandbox() {
    for game in ["ants", "empire"] {
        let yard = Yard::new();
        yard.run(&format!("new {game} ada --lang cpp")).succeeded();
        yard.run(&format!("new {game} ben --lang go")).succeeded();
        let result = yard.json(&format!("play {game} ada ben --sandbox --set rounds=5"));
        assert_flawless(&result, 0);
        assert_flawless(&result, 1);
    }
}

fn assert_joins_over_ipv6_and_by_name(game: &str, languages: &[&str]) {
    for language in languages {
        // A failure's output then ends with the kit that failed.
        println!("the {language} kit of {game}");
        let yard = Yard::new();
        yard.run(&format!("new {game} {FOLDER} --lang {language}")).succeeded();
        assert_joins(&yard, game, "[::1]", "[::1]");
        assert_joins(&yard, game, "127.0.0.1", "localhost");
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
    let yard = Yard::new();
    for (file, language) in [("a/README.md", "python"), ("b/src", "rust")] {
        yard.write(file, "mine");
        let folder = &file[..1];
        yard.assert_fails(
            &format!("new ants {folder} --lang {language}"),
            2,
            &format!("{file}: it exists already"),
        );
        assert_eq!((yard.path(folder).read_dir().unwrap().count(), &*yard.read(file)), (1, "mine"));
    }
    yard.assert_fails(
        "new ants c --lang lua",
        2,
        "unknown language `lua`; choose from python, javascript, java, rust, cpp, go",
    );
}

#[test]
fn what_cannot_start_is_named_before_any_match() {
    let yard = Yard::new();
    yard.assert_fails(
        "check ants 'run:sh -u missing.sh'",
        2,
        "cannot run `missing.sh`: there is no such file",
    );
    yard.assert_fails("check ao-effect missing.lua", 2, "missing.lua: cannot read it");
    let mut host = yard.start("botyard host empire --listen 0");
    yard.assert_fails(
        &format!("host ants --listen {}", host.address()),
        1,
        "Address already in use",
    );
}

#[test]
#[ignore = "needs Python"]
fn the_tutorial_works_word_for_word() {
    let (yard, page) =
        (Yard::new(), std::fs::read_to_string(repository().join("docs/tutorial.md")).unwrap());
    let mut output = String::new();
    for (language, code) in
        page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
    {
        if language == "sh" {
            output.extend(code.lines().map(|line| yard.start(line).finish().succeeded().stdout));
        } else {
            let kept = yard.read("my-hive/strategy.py");
            yard.write(
                "my-hive/strategy.py",
                kept.split("class Hive").next().unwrap().to_owned() + code,
            );
        }
    }
    let winners =
        Vec::from_iter(output.lines().filter_map(|line| Some(line.split_once(" wins (")?.0)));
    assert_eq!(winners, ["greedy", "my-hive"]);
    assert_contains(&output, "no answer differs");
    let wins = |seed| {
        yard.json(&format!("play ants my-hive greedy --seed {seed}"))["players"][1]["rank"] == 2
    };
    assert!((2..10).filter(|&seed| wins(seed)).count() >= 7);
}
