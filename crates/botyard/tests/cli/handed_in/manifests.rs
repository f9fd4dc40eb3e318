//! Bots that are a folder with a `bot.toml`.

use crate::yard::{Yard, assert_contains, assert_flawless};

const MANIFEST: &str = r#"
name = "Zoë"
game = "ants"
protocol = "stdio"
build = "sh -c 'echo built >> ../builds; cp source.sh built.sh'"
run = "sh built.sh"
"#;

fn yard_with_bot() -> Yard {
    let yard = Yard::new();
    yard.write("my bot/bot.toml", MANIFEST);
    yard.write("my bot/source.sh", "exec botyard bot ants idle --stdio");
    yard
}

#[test]
fn a_build_runs_once_and_again_when_a_source_changes_or_an_output_is_gone() {
    let yard = yard_with_bot();
    let play = || {
        let result = yard.json("play ants 'my bot' 'my bot' --seed 1 --set rounds=60");
        assert_flawless(&result, 0);
        (yard.read("builds").lines().count(), result["players"][0]["score"] != 0)
    };
    assert_eq!([play(), play()], [(1, false); 2]);
    yard.write("my bot/source.sh", "exec botyard bot ants champion --stdio");
    assert_eq!([play(), play()], [(2, true); 2]);
    std::fs::remove_file(yard.path("my bot/built.sh")).unwrap();
    assert_eq!(play(), (3, true));
}

#[test]
fn a_name_comes_from_the_spec_the_manifest_or_the_bot_and_repeats_get_a_number() {
    let bots = "ada='my bot' 'my bot' 'my bot' 'run:test_hive --name own' run:test_hive";
    let result = yard_with_bot().json(&format!("play ants {bots} --set rounds=1"));
    let names = Vec::from_iter(result["players"].as_array().unwrap().iter().map(|it| &it["name"]));
    assert_eq!(names, ["ada", "Zoë", "Zoë-2", "own", "run:test_hive"]);
}

#[test]
fn a_failed_build_shows_its_output_and_is_tried_again() {
    let yard = yard_with_bot();
    std::fs::remove_file(yard.path("my bot/source.sh")).unwrap();
    yard.write("my bot/bot.toml", MANIFEST.replace("echo built", "echo tried"));
    for _ in 0..2 {
        yard.assert_fails("play ants 'my bot'", 1, "cannot stat 'source.sh'");
    }
    assert_eq!(yard.read("builds"), "tried\ntried\n");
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
        let yard = yard_with_bot();
        yard.write("my bot/bot.toml", MANIFEST.replace(right, wrong));
        yard.assert_fails("play ants 'my bot'", 2, &format!("my bot/bot.toml, {message}"));
    }
}

#[test]
fn a_bot_learns_the_settings_and_a_seed_that_is_not_the_matchs() {
    let bot = "'stdio:sh -c \"echo $BOTYARD_SEED $BOTYARD_SETTINGS >&2\"'";
    let log = Yard::new()
        .run(&format!("play ants {bot} --seed 987654321987 --set rounds=9 --logs"))
        .stderr;
    assert_contains(&log, r#" {"rounds":9,"start_ants":3,"#);
    assert!(!log.contains("987654321987"));
}
