//! Bots that are a folder with a `bot.toml`.

use crate::harness::{NO_HURRY, TestDir, assert_contains, assert_flawless};

const MANIFEST: &str = r#"
name = "Zoë"
game = "ants"
protocol = "stdio"
build = "sh -c 'echo built >> ../builds; cp source.sh built.sh'"
run = "sh built.sh"
"#;

fn dir_with_bot() -> TestDir {
    let dir = TestDir::new();
    dir.write("my bot/bot.toml", MANIFEST);
    dir.write("my bot/source.sh", "exec botyard bot ants idle --stdio");
    dir
}

#[test]
fn a_build_runs_once_and_again_when_a_source_changes_or_an_output_is_gone() {
    let dir = dir_with_bot();
    // Only the champion scores, which shows what has been built.
    let scores = || {
        let flags = format!("--seed 1 --set rounds=60 {NO_HURRY}");
        let result = dir.json(&format!("play ants 'my bot' 'my bot' {flags}"));
        assert_flawless(&result, 0);
        result["players"][0]["score"].count() > 0
    };
    let builds = || dir.read("builds").lines().count();
    for _ in 0..2 {
        assert!(!scores());
        assert_eq!(builds(), 1);
    }
    dir.write("my bot/source.sh", "exec botyard bot ants champion --stdio");
    for _ in 0..2 {
        assert!(scores());
        assert_eq!(builds(), 2);
    }
    dir.remove("my bot/built.sh");
    assert!(scores());
    assert_eq!(builds(), 3);
}

#[test]
fn a_name_comes_from_the_spec_the_manifest_or_the_bot_and_repeats_get_a_number() {
    let bots = "ada='my bot' 'my bot' 'my bot' 'run:test_hive --name own' run:test_hive";
    let result = dir_with_bot().json(&format!("play ants {bots} --set rounds=1"));
    assert_eq!(result["players"].column("name"), ["ada", "Zoë", "Zoë-2", "own", "run:test_hive"]);
}

#[test]
fn a_failed_build_shows_its_output_and_is_tried_again() {
    let dir = dir_with_bot();
    dir.remove("my bot/source.sh");
    dir.write("my bot/bot.toml", MANIFEST.replace("echo built", "echo tried"));
    for _ in 0..2 {
        dir.assert_fails("play ants 'my bot'", 1, "cannot stat 'source.sh'");
    }
    assert_eq!(dir.read("builds"), "tried\ntried\n");
}

#[test]
fn a_broken_manifest_is_refused_with_file_line_and_cause() {
    let cases = [
        (("ants", "chess"), "line 3: the bot plays `chess`, not `ants`"),
        (("stdio", "udp"), "line 4: unknown variant `udp`, expected `native` or `stdio`"),
        (("build =", "biuld ="), "line 5: unknown field `biuld`"),
        (("\"sh built", "\"no-such-shell built"), "line 6: cannot run `no-such-shell`"),
    ];
    for ((right, wrong), message) in cases {
        let dir = dir_with_bot();
        dir.write("my bot/bot.toml", MANIFEST.replace(right, wrong));
        dir.assert_fails("play ants 'my bot'", 2, &format!("my bot/bot.toml, {message}"));
    }
}

#[test]
fn a_bot_learns_the_settings_and_a_seed_that_is_not_the_matchs() {
    let bot = "'stdio:sh -c \"echo $BOTYARD_SEED $BOTYARD_SETTINGS >&2\"'";
    let play = format!("play ants {bot} --seed 987654321987 --set rounds=9 --logs");
    let log = TestDir::new().run(&play).succeeded().stderr;
    assert_contains(&log, r#" {"rounds":9,"start_ants":3,"#);
    assert!(!log.contains("987654321987"));
}
