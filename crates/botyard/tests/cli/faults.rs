//! A bot that misbehaves costs only itself.

use serde_json::Value;

use crate::yard::{Yard, assert_contains, assert_fate, assert_flawless};

/// Plays `bot` against a hive on the same machine, which must come to no harm.
fn play_with(yard: &Yard, bot: &str, flags: &str) -> Value {
    let bot = shell_words::quote(bot);
    let settings = "--seed 1 --set rounds=12 --set timeout=700ms --replay m.replay";
    let result = yard.json(&format!("play ants alice={bot} run:test_hive {settings} {flags}"));
    assert_flawless(&result, 1);
    assert_eq!(result["steps"], 12);
    assert_eq!(yard.json("verify m.replay"), result);
    result
}

#[test]
fn a_broken_reply_removes_a_hive_at_once_and_it_is_told_why() {
    let cases = [
        ("two-moves", r#"alice was removed in round 3: expected 3 moves, got 2: ["N","N"]"#),
        ("garbage", r"expected a JSON list of moves, got: \u{1b}[2Jnorth!"),
        ("cut-off", "the message was cut off"),
        ("flood", "over the limit of 1 MiB"),
    ];
    for ((fault, reason), dialect) in cases.into_iter().flat_map(|it| [(it, ""), (it, "--bare")]) {
        let yard = Yard::new();
        let result = play_with(&yard, &format!("run:test_hive --fault {fault} {dialect}"), "");
        assert_fate(&result, 0, "invalid", reason);
        assert_eq!(result["players"][0]["rank"], 2);
        let last = yard.json_lines("transcript m.replay --seat 0").pop().unwrap();
        assert_contains(last["log"].as_str().unwrap(), "quit: removed in round 3: ");
    }
}

#[test]
fn three_misses_in_a_row_remove_a_hive() {
    let result = play_with(&Yard::new(), "run:test_hive --fault hang", "");
    assert_fate(&result, 0, "timeout", "round 5: missed 3 rounds in a row: no reply within 700ms");
}

#[test]
fn a_reply_after_two_misses_starts_the_count_again() {
    for fault in ["ignore", "close"] {
        let bot = format!("run:test_hive --fault {fault} --rounds 2,3,5,6");
        let result = play_with(&Yard::new(), &bot, "");
        assert_fate(&result, 0, "finished", "alice made 4 errors, the first in round 2");
    }
}

#[test]
fn a_crash_shows_the_command_the_status_and_the_last_words() {
    let result = play_with(&Yard::new(), "run:test_hive --fault die", "");
    assert_fate(&result, 0, "crashed", "round 3: `test_hive --fault die` exited with status 1;");
    assert_fate(&result, 0, "crashed", "out of ideas");
}

#[test]
fn a_bot_that_never_starts_is_removed() {
    let yard = Yard::new();
    let result = play_with(&yard, "run:sleep 60", "--set startup=2s");
    assert_fate(&result, 0, "timeout", "did not register");
    let result = play_with(&yard, "run:sh -c 'echo no module named ants >&2; exit 3'", "");
    assert_fate(&result, 0, "crashed", "exited with status 3; its output ends: no module named");
}

const HOLD: &str = r#"echo "[\"H\",\"H\",\"H\"]""#;

fn stdio_bot(yard: &Yard, script: &str, flags: &str) -> Value {
    yard.write("bot.sh", script);
    play_with(yard, "stdio:sh bot.sh", flags)
}

#[test]
fn a_slow_start_is_no_slow_move() {
    let script = format!("sleep 1; while read -r _; do {HOLD}; done");
    assert_flawless(&stdio_bot(&Yard::new(), &script, ""), 0);
}

#[test]
fn a_late_answer_is_not_taken_for_the_next_one() {
    let script = format!(
        "read -r _; {HOLD}; read -r _; read -r _; echo late; {HOLD}; while read -r _; do {HOLD}; done"
    );
    assert_fate(
        &stdio_bot(&Yard::new(), &script, ""),
        0,
        "finished",
        "1 error, the first in round 2",
    );
}

#[test]
fn no_timeout_waits_for_a_bot_in_a_debugger() {
    let script = format!("read -r _; {HOLD}; sleep 1; while read -r _; do {HOLD}; done");
    assert_flawless(&stdio_bot(&Yard::new(), &script, "--no-timeout"), 0);
}

#[test]
fn a_flood_on_stderr_blocks_nobody_and_is_cut() {
    let yard = Yard::new();
    let script = format!("while read -r _; do head -c 3000000 /dev/urandom >&2; {HOLD}; done");
    assert_flawless(&stdio_bot(&yard, &script, "--set timeout=10s"), 0);
    assert!(yard.path("m.replay").metadata().unwrap().len() < 2 << 20);
}

#[test]
fn an_endless_line_on_stdout_is_refused() {
    let result = play_with(&Yard::new(), "stdio:cat /dev/zero", "");
    assert_fate(&result, 0, "invalid", "over the limit of 1 MiB");
}

#[test]
fn a_bot_that_will_not_read_a_large_request_does_not_block_the_referee() {
    let large = "--set start_ants=1000 --set max_ants=1000 --set rounds=5";
    let quick = "--set timeout=100ms --set startup=100ms";
    let result = Yard::new().json(&format!("play ants 'stdio:sleep 60' idle {large} {quick}"));
    assert_fate(&result, 0, "timeout", "missed 3 rounds in a row");
}

#[test]
fn what_a_bot_says_cannot_steer_the_terminal() {
    let bot = "'run:test_hive --fault garbage --name \x1b]0;x\x07eve'";
    let outcome = Yard::new().run(&format!("play ants {bot} 'stdio:printf \\\\033[2J' --logs"));
    assert_contains(&outcome.stdout, "eve was removed");
    assert!(!(outcome.stdout + &outcome.stderr).contains(['\x1b', '\x07']));
}
