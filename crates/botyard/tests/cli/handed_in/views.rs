//! Each match gets a writable, throw-away view of the whole bot.

use super::{BRIEF, assert_all_played_cleanly, hive_called, name_in_tournament, python_hive};
use crate::yard::{Yard, assert_contains};

/// It fails unless its folder is as it was handed in, and then wrecks the folder.
const VANDAL: &str = r#"
[ "$(cat weights data/table)" = "wt" ] && [ ! -e left ] && [ ! -e made ] && [ ! -x weights ] || exit 1
echo > left; mkdir -p made/deep; chmod 0 made
printf x > weights; chmod +x weights
rm -r data; echo > data
"#;

#[test]
fn no_match_sees_what_another_has_written() {
    let yard = Yard::new();
    yard.write("bot/bot.toml", "run = 'sh hive.sh'");
    yard.write("bot/hive.sh", format!("{VANDAL}{}", hive_called("vandal")));
    yard.write("bot/weights", "w");
    yard.write("bot/data/table", "t");
    let tournament = "tournament ants a=bot b=bot --no-sandbox --games 3 --set rounds=2 --seed 1";
    let first = yard.json(tournament);
    assert_all_played_cleanly(&first);
    assert_eq!(yard.json(tournament), first);
    let comparison = yard.json("compare ants bot bot --max-pairs 3 --set rounds=2");
    assert_eq!(comparison["faults"], serde_json::json!([0, 0]));
    assert_eq!(yard.read("bot/weights"), "w");
    assert!(!yard.path("bot/left").exists());
}

#[test]
fn a_large_file_is_not_copied_for_each_match() {
    let yard = Yard::new();
    let note_copy = format!("stat -c '%i %z' model >> '{}'", yard.path("copies").display());
    yard.write("bot/bot.toml", "run = 'sh hive.sh'");
    yard.write("bot/hive.sh", format!("{note_copy}; echo > notes; {}", hive_called("large")));
    yard.write("bot/model", vec![0; 4 << 20]);
    yard.json("tournament ants bot idle --no-sandbox --games 3 --set rounds=2 --jobs 1");
    let copies = yard.read("copies");
    assert_eq!(copies.lines().count(), 7);
    assert!(copies.lines().all(|copy| copies.starts_with(copy)), "{copies}");
}

#[test]
fn data_files_named_like_logs_and_replays_are_copied() {
    let yard = Yard::new();
    yard.write("bot/bot.toml", "run = 'sh hive.sh'");
    yard.write("bot/hive.sh", hive_called("$(cat book.log games/won.replay)"));
    yard.write("bot/book.log", "open");
    yard.write("bot/games/won.replay", "ing");
    assert_eq!(name_in_tournament(&yard, "bot"), "opening");
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_bot_that_writes_beside_itself_passes_its_check_and_plays_its_tournament() {
    for model_bytes in [0, 8 << 20] {
        let yard = Yard::new();
        yard.write("bot/main.py", python_hive("open('debug.txt', 'w').write('hello')"));
        yard.write("bot/model", vec![0; model_bytes]);
        assert_contains(
            &yard.run("check ants bot").succeeded().stdout,
            "passed   plays in the sandbox",
        );
        assert_all_played_cleanly(&yard.json(&format!("tournament ants bot idle {BRIEF}")));
    }
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_bot_that_would_fail_in_a_tournament_fails_its_check() {
    let yard = Yard::new();
    yard.write("weights.txt", "");
    yard.write("bot/main.py", python_hive("open('../weights.txt')"));
    let outcome = yard.run("check ants bot");
    assert_contains(&outcome.stdout, "passed   answers round after round");
    assert_contains(&outcome.stdout, "FAILED   plays in the sandbox");
    assert_contains(&outcome.stdout, "No such file or directory: '../weights.txt'");
    assert_eq!(outcome.code, Some(1));
}

#[test]
#[ignore = "needs Python"]
fn python_orders_a_set_the_same_in_every_match() {
    let yard = Yard::new();
    yard.write("hive.py", python_hive("print('order', *set('abcdefghijklm'), file=sys.stderr)"));
    let order =
        || yard.start("botyard play ants 'stdio:python3 hive.py' --logs").wait_for("order ");
    assert_eq!(order(), order());
}
