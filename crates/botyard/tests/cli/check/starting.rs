//! Bots that do not start, or do not speak the protocol that they were named with.

use super::findings::{failure, findings};
use crate::harness::TestDir;

/// Each game and protocol, with the name of its first step.
const FIRST_STEPS: [(&str, &str, &str); 5] = [
    ("ants", "run", "starts and registers"),
    ("ants", "stdio", "starts"),
    ("empire", "run", "starts and gives its name"),
    ("empire", "stdio", "starts and gives its name"),
    ("ao-effect", "stdio", "loads"),
];

#[test]
fn a_program_that_cannot_start_fails_the_first_step_with_the_reason() {
    let dir = TestDir::new();
    dir.write_executable("start.sh", "#!/bin/sh\r\nexit\r\n");
    for (game, protocol, step) in FIRST_STEPS {
        failure(&dir, game, &format!("{protocol}:./start.sh"), step)
            .shows("problem", "`./start.sh` could not start")
            .shows("problem", "carriage return")
            .has_no_cure();
    }
}

#[test]
fn a_program_that_crashes_as_it_starts_fails_the_first_step_with_its_output() {
    let dir = TestDir::new();
    dir.write("bot.sh", "echo 'line 1' >&2; echo 'SyntaxError' >&2; exit 1");
    for (game, protocol, step) in FIRST_STEPS {
        failure(&dir, game, &format!("{protocol}:sh bot.sh"), step)
            .shows("problem", "exited with status 1")
            .shows("log", "line 1\nSyntaxError")
            .has_no_cure();
    }
}

#[test]
fn the_wrong_protocol_is_blamed_only_if_the_bot_answers_on_the_other() {
    let dir = TestDir::new();
    let cases = [("ants", "starts and registers"), ("empire", "starts and gives its name")];
    for (game, step) in cases {
        failure(&dir, game, &format!("run:botyard bot {game} idle --stdio"), step)
            .shows("cure", "stdio:COMMAND");
        let [silent] = findings(&dir, game, "run:true").try_into().unwrap();
        silent.lacks("cure", "stdio");
    }
    failure(&dir, "ants", "stdio:test_hive", "starts").shows("cure", "run:COMMAND");
}

#[test]
#[ignore = "needs Python"]
fn a_bot_that_shows_no_protocol_and_names_none_is_told_of_both() {
    let dir = TestDir::new();
    dir.write("bot.py", "def main():\n    pass\n");
    let cases = [
        ("ants", "starts and registers", "BOTYARD_DISCOVERY"),
        ("empire", "starts and gives its name", "BOTYARD_PORT"),
    ];
    for (game, step, native_cure) in cases {
        failure(&dir, game, "bot.py", step)
            .shows("cure", "main function is called")
            .shows("cure", "from stdin")
            .shows("cure", native_cure);
    }
}

#[test]
fn a_bot_toml_settles_the_protocol_at_any_depth() {
    let dir = TestDir::new();
    dir.write("outer/inner/bot.toml", "run = 'true'");
    let at_the_top = failure(&dir, "ants", "outer/inner", "starts and registers");
    at_the_top.lacks("cure", "stdio");
    let further_down = failure(&dir, "ants", "outer", "starts and registers");
    assert_eq!(further_down.0["cure"], at_the_top.0["cure"].text());
}

#[test]
#[ignore = "needs Node"]
fn a_module_that_node_cannot_find_gets_the_cure_for_its_cause() {
    let cases = [
        ("main.js", "require('./plan')", "the bot has no file of that name"),
        ("main.mjs", "import './plan.js'", "the bot has no file of that name"),
        ("main.mjs", "import './strategy'", "Write `strategy.js`"),
        ("main.js", "require('./Strategy')", "the file is called `strategy.js`"),
        ("main.js", "require('no-such-package')", "node_modules"),
    ];
    for (file, code, cure) in cases {
        let dir = TestDir::new();
        dir.write("bot/strategy.js", "");
        dir.write(&format!("bot/{file}"), code);
        failure(&dir, "ants", "bot", "starts and registers").shows("cure", cure);
    }
}
