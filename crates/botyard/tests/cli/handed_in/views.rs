//! Each match gets a writable, throw-away view of the whole bot.

use super::bots::{SHORT, assert_all_played_cleanly, hive_called, name_in_tournament};
use crate::harness::{NO_HURRY, TestDir, assert_contains, python_hive};

/// A script that fails unless its folder is as it was handed in, and then wrecks the folder.
const WRECKER: &str = r#"
[ "$(cat weights data/table)" = "wt" ] || exit 1
[ ! -e left ] && [ ! -e made ] && [ ! -x weights ] || exit 1
echo > left; mkdir -p made/deep; chmod 0 made
printf x > weights; chmod +x weights
rm -r data; echo > data
"#;

#[test]
fn no_match_sees_what_another_has_written() {
    let dir = TestDir::new();
    dir.write("bot/bot.toml", "run = 'sh hive.sh'");
    dir.write("bot/hive.sh", format!("{WRECKER}{}", hive_called("wrecker")));
    dir.write("bot/weights", "w");
    dir.write("bot/data/table", "t");
    let flags = format!("--set rounds=2 {NO_HURRY}");
    let tournament = format!("tournament ants a=bot b=bot --no-sandbox --games 3 --seed 1 {flags}");
    let first = dir.json(&tournament);
    assert_all_played_cleanly(&first);
    assert_eq!(dir.json(&tournament), first);
    let comparison = dir.json(&format!("compare ants bot bot --max-pairs 3 {flags}"));
    assert_eq!(comparison["faults"], [0, 0]);
    assert_eq!(dir.read("bot/weights"), "w");
    assert!(!dir.path("bot/left").exists());
}

#[test]
fn a_large_file_is_not_copied_for_each_match() {
    let dir = TestDir::new();
    let note_copy = format!("stat -c '%i %z' model >> {}", dir.quoted_path("copies"));
    dir.write("bot/bot.toml", "run = 'sh hive.sh'");
    dir.write("bot/hive.sh", format!("{note_copy}; echo > notes; {}", hive_called("large")));
    dir.write("bot/model", vec![0; 4 << 20]);
    dir.json("tournament ants bot idle --no-sandbox --games 3 --set rounds=2 --jobs 1");
    let copies = dir.read("copies");
    let seen: Vec<_> = copies.lines().collect();
    assert_eq!(seen, [seen[0]; 7]);
}

#[test]
fn data_files_named_like_logs_and_replays_are_copied() {
    let dir = TestDir::new();
    dir.write("bot/bot.toml", "run = 'sh hive.sh'");
    dir.write("bot/hive.sh", hive_called("$(cat book.log games/won.replay)"));
    dir.write("bot/book.log", "open");
    dir.write("bot/games/won.replay", "ing");
    assert_eq!(name_in_tournament(&dir, "bot"), "opening");
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_bot_that_writes_beside_itself_passes_its_check_and_plays_its_tournament() {
    for model_bytes in [0, 8 << 20] {
        let dir = TestDir::new();
        dir.write("bot/main.py", python_hive("open('debug.txt', 'w').write('hello')"));
        dir.write("bot/model", vec![0; model_bytes]);
        let report = dir.stdout(&format!("check ants bot {NO_HURRY}"));
        assert_contains(&report, "passed   plays in the sandbox");
        assert_all_played_cleanly(&dir.json(&format!("tournament ants bot idle {SHORT}")));
    }
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_bot_that_would_fail_in_a_tournament_fails_its_check() {
    let dir = TestDir::new();
    dir.write("weights.txt", "");
    dir.write("bot/main.py", python_hive("open('../weights.txt')"));
    let output = dir.run(&format!("check ants bot {NO_HURRY}"));
    assert_contains(&output.stdout, "passed   answers round after round");
    assert_contains(&output.stdout, "FAILED   plays in the sandbox");
    assert_contains(&output.stdout, "No such file or directory: '../weights.txt'");
    assert_eq!(output.code, Some(1));
}

#[test]
#[ignore = "needs Python"]
fn python_orders_a_set_the_same_in_every_match() {
    let dir = TestDir::new();
    dir.write("hive.py", python_hive("print('order', *set('abcdefghijklm'), file=sys.stderr)"));
    let order = || dir.start("botyard play ants 'stdio:python3 hive.py' --logs").wait_for("order ");
    assert_eq!(order(), order());
}
