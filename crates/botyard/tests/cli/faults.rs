//! A bot that misbehaves costs only itself.

use crate::harness::{
    Json, NO_HURRY, SHORT_TIMEOUT, TestDir, assert_contains, assert_flawless, assert_status,
};

/// Plays `bot` against a hive on the same machine, which must come to no harm.
fn play_with(dir: &TestDir, bot: &str, flags: &str) -> Json {
    let bot = shell_words::quote(bot);
    let flags = format!("--seed 1 --set rounds=12 --replay m.replay {NO_HURRY} {flags}");
    let result = dir.json(&format!("play ants alice={bot} run:test_hive {flags}"));
    assert_flawless(&result, 1);
    assert_eq!(result["steps"], 12);
    assert_eq!(dir.json("verify m.replay"), result);
    result
}

/// Plays a shell script on stdio. It can answer a round with the command `hold`.
fn play_script(dir: &TestDir, script: &str, flags: &str) -> Json {
    let define_hold = r#"hold() { echo '["H","H","H"]'; }"#;
    dir.write("bot.sh", format!("{define_hold}\n{script}"));
    play_with(dir, "stdio:sh bot.sh", flags)
}

#[test]
fn a_broken_reply_removes_a_hive_at_once_and_it_is_told_why() {
    let cases = [
        ("two-moves", r#"alice was removed in round 3: expected 3 moves, got 2: ["N","N"]"#),
        ("garbage", r"expected a JSON list of moves, got: \u{1b}[2Jnorth!"),
        ("cut-off", "the message was cut off"),
        ("flood", "over the limit of 1 MiB"),
    ];
    for (fault, reason) in cases {
        for dialect in ["", "--bare"] {
            let dir = TestDir::new();
            let result = play_with(&dir, &format!("run:test_hive --fault {fault} {dialect}"), "");
            assert_status(&result, 0, "invalid", reason);
            assert_eq!(result["players"][0]["rank"], 2);
            let last = dir.json_lines("transcript m.replay --seat 0").pop().unwrap();
            assert_contains(last["log"].text(), "quit: removed in round 3: ");
        }
    }
}

#[test]
fn three_misses_in_a_row_remove_a_hive() {
    let result = play_with(&TestDir::new(), "run:test_hive --fault hang", SHORT_TIMEOUT);
    assert_status(&result, 0, "timeout", "round 5: missed 3 rounds in a row: no reply within 2s");
}

#[test]
fn a_reply_after_two_misses_starts_the_count_again() {
    for (fault, flags) in [("ignore", SHORT_TIMEOUT), ("close", "")] {
        let bot = format!("run:test_hive --fault {fault} --rounds 2,3,5,6");
        let result = play_with(&TestDir::new(), &bot, flags);
        assert_status(&result, 0, "finished", "alice made 4 errors, the first in round 2");
    }
}

#[test]
fn a_crash_shows_the_command_the_status_and_the_end_of_the_output() {
    let result = play_with(&TestDir::new(), "run:test_hive --fault die", "");
    assert_status(&result, 0, "crashed", "round 3: `test_hive --fault die` exited with status 1;");
    assert_status(&result, 0, "crashed", "out of ideas");
}

#[test]
fn a_bot_that_never_starts_is_removed() {
    let dir = TestDir::new();
    let result = play_with(&dir, "run:sleep 600", "--set startup=5s");
    assert_status(&result, 0, "timeout", "did not register");
    let result = play_with(&dir, "run:sh -c 'echo no module named ants >&2; exit 3'", "");
    assert_status(&result, 0, "crashed", "exited with status 3; its output ends: no module named");
}

#[test]
fn a_slow_start_is_no_slow_move() {
    let script = "sleep 3; while read -r _; do hold; done";
    assert_flawless(&play_script(&TestDir::new(), script, SHORT_TIMEOUT), 0);
}

#[test]
fn a_late_answer_is_not_taken_for_the_next_one() {
    // It answers round 2 only once it has read round 3.
    let script = "
        read -r _; hold
        read -r _; read -r _; echo late; hold
        while read -r _; do hold; done";
    let result = play_script(&TestDir::new(), script, SHORT_TIMEOUT);
    assert_status(&result, 0, "finished", "1 error, the first in round 2");
}

#[test]
fn no_timeout_waits_for_a_bot_in_a_debugger() {
    let script = "read -r _; hold; sleep 1; while read -r _; do hold; done";
    let flags = "--set timeout=100ms --no-timeout";
    assert_flawless(&play_script(&TestDir::new(), script, flags), 0);
}

#[test]
fn a_flood_on_stderr_blocks_nobody_and_is_cut() {
    let dir = TestDir::new();
    let script = "while read -r _; do head -c 3000000 /dev/urandom >&2; hold; done";
    assert_flawless(&play_script(&dir, script, ""), 0);
    assert!(dir.path("m.replay").metadata().unwrap().len() < 2 << 20);
}

#[test]
fn an_endless_line_on_stdout_is_refused() {
    let result = play_with(&TestDir::new(), "stdio:cat /dev/zero", "");
    assert_status(&result, 0, "invalid", "over the limit of 1 MiB");
}

#[test]
fn a_bot_that_will_not_read_a_large_request_does_not_block_the_referee() {
    let large = "--set start_ants=1000 --set max_ants=1000 --set rounds=5";
    let quick = "--set timeout=100ms --set startup=100ms";
    let result = TestDir::new().json(&format!("play ants 'stdio:sleep 600' idle {large} {quick}"));
    assert_status(&result, 0, "timeout", "missed 3 rounds in a row");
}

#[test]
fn what_a_bot_says_cannot_steer_the_terminal() {
    let hive = "'run:test_hive --fault garbage --name \x1b]0;x\x07eve'";
    let clears_the_screen = "'stdio:printf \\\\033[2J'";
    let output =
        TestDir::new().run(&format!("play ants {hive} {clears_the_screen} {NO_HURRY} --logs"));
    assert_contains(&output.stdout, "eve was removed");
    assert!(!output.stdout.contains(['\x1b', '\x07']), "{output:?}");
    assert!(!output.stderr.contains(['\x1b', '\x07']), "{output:?}");
}
