//! The mistakes of bots on stdin and stdout, which are the same in every game.

use super::findings::{Finding, assert_passes, failure};
use crate::harness::{NO_HURRY, TestDir};

/// Each game, the step of its first answer, and a right answer to its first request.
const GAMES: [(&str, &str, &str); 3] = [
    ("ants", "answers a round", r#"["H","H"]"#),
    ("empire", "starts and gives its name", r#"{"name":"Ada"}"#),
    ("ao-effect", "answers each message", "[]"),
];

/// Checks a shell script in every game, and gives each game's failure. `$ANSWER` in the script is
/// a right answer.
fn failures_in_every_game(script: &str) -> [Finding; 3] {
    let check = |(game, step, answer)| {
        let dir = TestDir::new();
        dir.write("bot.sh", format!("ANSWER='{answer}'\n{script}"));
        failure(&dir, game, "stdio:sh bot.sh", step)
    };
    // Side by side, as most of these checks sit through a time limit.
    std::thread::scope(|scope| {
        let threads = GAMES.map(|case| scope.spawn(move || check(case)));
        threads.map(|thread| thread.join().unwrap())
    })
}

#[track_caller]
fn assert_cure_in_every_game(script: &str, cure: &str) {
    for finding in failures_in_every_game(script) {
        finding.shows("cure", cure);
    }
}

#[test]
fn a_line_is_a_debug_print_only_if_an_answer_follows_it() {
    let prints = r#"while read r; do echo "['thinking']"; echo "$ANSWER"; done"#;
    assert_cure_in_every_game(prints, "debug print");
    let answers_in_words = "while read r; do echo north; done";
    for finding in failures_in_every_game(answers_in_words) {
        finding.lacks("cure", "debug");
    }
    let answers_in_python = r#"while read r; do echo "['H', 'H']"; done"#;
    assert_cure_in_every_game(answers_in_python, "json.dumps");
}

#[test]
fn a_later_crash_is_not_shown_as_the_log_of_a_wrong_answer() {
    let script = "read r; echo north; read r; echo 'crashed on the last message' >&2; exit 1";
    for Finding(step) in failures_in_every_game(script) {
        assert!(!step["log"].to_string().contains("crashed"), "{step}");
    }
}

#[test]
fn an_answer_on_several_lines_is_no_debug_print() {
    let script = r#"while read r; do printf '[\n  "H",\n  "H"\n]\n'; done"#;
    assert_cure_in_every_game(script, "several lines");
}

#[test]
fn an_answer_that_comes_only_at_the_end_was_not_flushed() {
    assert_cure_in_every_game(r#"cat >/dev/null; echo "$ANSWER""#, "not flushed");
}

#[test]
fn a_missing_newline_is_not_blamed_on_flushing() {
    assert_cure_in_every_game(r#"while read r; do printf %s "$ANSWER"; done"#, "newline");
}

#[test]
fn a_slow_answer_is_not_blamed_on_flushing() {
    // The first answer is due within five seconds, and the check waits five more for a late one.
    let script = r#"read r; sleep 7; echo "$ANSWER"; while read r; do echo "$ANSWER"; done"#;
    assert_cure_in_every_game(script, "too slow");
}

#[test]
fn a_bot_that_hangs_is_told_from_one_that_writes_no_answer() {
    for finding in failures_in_every_game("read r; sleep 600") {
        finding.shows("problem", "never").has_no_cure();
    }
    assert_cure_in_every_game("cat >/dev/null", "Answer every request");
}

#[test]
fn two_answers_for_each_request_fail_although_each_is_right() {
    let greets = r#"read r; echo '{"name":"Ada"}'"#;
    let cases = [
        ("ants", "", r#"["H","H"]"#),
        ("empire", greets, r#"{"type":"pass"}"#),
        ("ao-effect", "", "[]"),
    ];
    for (game, start, answer) in cases {
        let dir = TestDir::new();
        let twice = format!("while read r; do echo '{answer}'; echo '{answer}'; done");
        dir.write("bot.sh", format!("{start}\n{twice}"));
        failure(
            &dir,
            &format!("{game} {NO_HURRY}"),
            "stdio:sh bot.sh",
            "writes one answer for each request",
        )
        .shows("got", answer)
        .shows("cure", "exactly one line");
    }
}

#[test]
fn a_slow_bot_is_given_the_time_to_show_its_second_answers() {
    let dir = TestDir::new();
    let twice = r#"while read r; do sleep 0.3; echo "$PASS"; echo "$PASS"; done"#;
    let start = r#"PASS='{"type":"pass"}'; read r; echo '{"name":"Ada"}'"#;
    dir.write("bot.sh", format!("{start}\n{twice}"));
    failure(&dir, "empire", "stdio:sh bot.sh", "writes one answer for each request");
}

#[test]
fn an_answer_to_the_last_message_is_not_one_too_many() {
    let dir = TestDir::new();
    let passes = r#"while read r; do echo '{"type":"pass"}'; done; echo '{"games":1}'"#;
    dir.write("bot.sh", format!(r#"read r; echo '{{"name":"Ada"}}'; {passes}"#));
    assert_passes(&dir, "empire", "stdio:sh bot.sh");
}

#[test]
fn an_answer_inside_the_loop_over_the_ants_is_no_debug_print() {
    for second_line in [r#"["N"]"#, r#"["N","N"]"#] {
        let dir = TestDir::new();
        let script = format!(r#"while read r; do echo '["N"]'; echo '{second_line}'; done"#);
        dir.write("bot.sh", script);
        failure(&dir, "ants", "stdio:sh bot.sh", "answers a round")
            .shows("cure", "after the loop over the ants");
    }
}
