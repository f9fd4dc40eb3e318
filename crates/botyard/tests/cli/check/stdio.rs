//! The mistakes of bots on stdin and stdout, which are the same in every game.

use super::{Finding, assert_passes, failure};
use crate::yard::Yard;

/// Each game, the step of its first answer, and a right answer to its first request.
const GAMES: [(&str, &str, &str); 3] = [
    ("ants", "answers a round", r#"["H","H"]"#),
    ("empire --set timeout=1s", "starts and gives its name", r#"{"name":"Ada"}"#),
    ("ao-effect", "answers each message", "[]"),
];

/// Checks a shell script in every game. `$ANSWER` in it is a right answer.
fn in_every_game(script: &str, expect: fn(Finding) -> Finding) {
    std::thread::scope(|scope| {
        for (game, step, answer) in GAMES {
            scope.spawn(move || {
                let yard = Yard::new();
                yard.write("bot.sh", format!("ANSWER='{answer}'\n{script}"));
                expect(failure(&yard, game, "stdio:sh bot.sh", step));
            });
        }
    });
}

#[test]
fn a_line_is_a_debug_print_only_if_an_answer_follows_it() {
    let prints = r#"while read r; do echo "['thinking']"; echo "$ANSWER"; done"#;
    in_every_game(prints, |finding| finding.shows("cure", "debug print"));
    let answers_in_words = "while read r; do echo north; done";
    in_every_game(answers_in_words, |finding| {
        assert!(!finding.0["cure"].as_str().unwrap().contains("debug"), "{finding:?}");
        finding
    });
    let answers_in_python = r#"while read r; do echo "['H', 'H']"; done"#;
    in_every_game(answers_in_python, |finding| finding.shows("cure", "json.dumps"));
}

#[test]
fn a_later_crash_is_not_shown_as_the_log_of_a_wrong_answer() {
    let script = "read r; echo north; read r; echo 'crashed on the farewell' >&2; exit 1";
    in_every_game(script, |finding| {
        assert!(!finding.0["log"].to_string().contains("crashed"), "{finding:?}");
        finding
    });
}

#[test]
fn an_answer_on_several_lines_is_no_debug_print() {
    let script = r#"while read r; do printf '[\n  "H",\n  "H"\n]\n'; done"#;
    in_every_game(script, |finding| finding.shows("cure", "several lines"));
}

#[test]
fn an_answer_that_comes_only_at_the_end_was_not_flushed() {
    let script = r#"cat >/dev/null; echo "$ANSWER""#;
    in_every_game(script, |finding| finding.shows("cure", "not flushed"));
}

#[test]
fn a_missing_newline_is_not_blamed_on_flushing() {
    let script = r#"while read r; do printf %s "$ANSWER"; done"#;
    in_every_game(script, |finding| finding.shows("cure", "newline"));
}

#[test]
fn a_slow_answer_is_not_blamed_on_flushing() {
    let script = r#"read r; sleep 3.5; echo "$ANSWER"; while read r; do echo "$ANSWER"; done"#;
    in_every_game(script, |finding| finding.shows("cure", "too slow"));
}

#[test]
fn a_bot_that_hangs_is_told_from_one_that_writes_no_answer() {
    in_every_game("read r; sleep 60", |finding| finding.shows("problem", "never").has_no_cure());
    in_every_game("cat >/dev/null", |finding| finding.shows("cure", "Answer every request"));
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
        let yard = Yard::new();
        let twice = format!("while read r; do echo '{answer}'; echo '{answer}'; done");
        yard.write("bot.sh", format!("{start}\n{twice}"));
        failure(&yard, game, "stdio:sh bot.sh", "writes one answer for each request")
            .shows("got", answer)
            .shows("cure", "exactly one line");
    }
}

#[test]
fn a_slow_bot_is_given_the_time_to_show_its_second_answers() {
    let yard = Yard::new();
    let twice = r#"while read r; do sleep 0.3; echo "$PASS"; echo "$PASS"; done"#;
    let start = r#"PASS='{"type":"pass"}'; read r; echo '{"name":"Ada"}'"#;
    yard.write("bot.sh", format!("{start}\n{twice}"));
    failure(&yard, "empire", "stdio:sh bot.sh", "writes one answer for each request");
}

#[test]
fn an_answer_to_the_farewell_is_not_one_too_many() {
    let yard = Yard::new();
    let passes = r#"while read r; do echo '{"type":"pass"}'; done; echo '{"games":1}'"#;
    yard.write("bot.sh", format!(r#"read r; echo '{{"name":"Ada"}}'; {passes}"#));
    assert_passes(&yard, "empire", "stdio:sh bot.sh");
}

#[test]
fn an_answer_inside_the_loop_over_the_ants_is_no_debug_print() {
    for second_line in [r#"["N"]"#, r#"["N","N"]"#] {
        let yard = Yard::new();
        yard.write(
            "bot.sh",
            format!(r#"while read r; do echo '["N"]'; echo '{second_line}'; done"#),
        );
        failure(&yard, "ants", "stdio:sh bot.sh", "answers a round")
            .shows("cure", "after the loop over the ants");
    }
}
