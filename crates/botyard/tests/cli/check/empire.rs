//! The mistakes of `empire` bots.

use super::findings::{Finding, assert_passes, failure, warning};
use crate::harness::{TestDir, script_bot};

const GREETING: &str = "starts and gives its name";
const LATER_TURNS: &str = "answers turn after turn";

fn server(mistake: &str) -> String {
    script_bot("run:python3", "broken_server.py", mistake)
}

fn node_server(mistake: &str) -> String {
    script_bot("run:node", "broken_server.mjs", mistake)
}

fn player(mistake: &str) -> String {
    script_bot("stdio:python3", "broken_player.py", mistake)
}

#[track_caller]
fn fails(bot: &str, step: &str) -> Finding {
    failure(&TestDir::new(), "empire", bot, step)
}

#[track_caller]
fn warns_of_gameover(mistake: &str) -> Finding {
    warning(&TestDir::new(), "empire", &server(mistake), "accepts gameover")
}

#[test]
#[ignore = "needs Python"]
fn a_bot_without_a_mistake_passes() {
    assert_passes(&TestDir::new(), "empire", &server("none"));
    assert_passes(&TestDir::new(), "empire", &player("none"));
}

#[test]
#[ignore = "needs Python"]
fn a_wrong_http_reply_gets_the_cure_for_its_status() {
    fails(&server("wrong-path"), GREETING).shows("problem", "404").shows("cure", "path");
    fails(&server("no-post"), GREETING).shows("problem", "501").shows("cure", "not take POST");
    fails(&server("wrong-length"), GREETING).shows("cure", "Content-Length");
}

#[test]
#[ignore = "needs Python"]
fn the_map_is_blamed_only_when_the_bots_error_names_it() {
    for bot in [server("forgets-map"), player("forgets-map")] {
        fails(&bot, LATER_TURNS).shows("cure", "`map` comes only in round 1");
    }
    fails(&player("crashes-in-round-2"), LATER_TURNS).shows("log", "ValueError").has_no_cure();
    fails(&server("fails-from-round-2"), LATER_TURNS).shows("problem", "status 500").has_no_cure();
    // A slow answer of this server takes at least 1.4 seconds.
    failure(&TestDir::new(), "empire --set timeout=1s", &server("slow"), LATER_TURNS)
        .shows("cure", "too slow");
}

#[test]
#[ignore = "needs Python"]
fn a_mistake_within_a_turn_is_named() {
    fails(&player("debug-print"), "answers a turn with commands").shows("cure", "debug print");
    fails(&player("unflushed"), GREETING).shows("cure", "not flushed");
    fails(&player("never-passes"), "ends its turns with pass").shows("cure", "never passed");
    fails(&player("out-of-phase"), "keeps to the order of the phases")
        .shows("problem", "cannot move after buying an upgrade");
}

#[test]
#[ignore = "needs Python"]
fn trouble_with_gameover_is_a_warning() {
    warns_of_gameover("strict-parser")
        .shows("problem", "status 400, so its end-of-game code did not run")
        .shows("cure", "express.json({ strict: false })");
    warns_of_gameover("fails-on-gameover").shows("problem", "status 500").has_no_cure();
    warns_of_gameover("crashes-on-gameover").shows("log", "TypeError: not a turn").has_no_cure();
}

#[test]
fn a_turn_that_takes_too_long_is_not_blamed_on_passing() {
    // Its twenty refused commands would take at least four seconds.
    let script = r#"
        read r; echo '{"name":"a"}'
        while read r; do sleep 0.2; echo '{"type":"buy_upgrade","upgradeid":9}'; done"#;
    let dir = TestDir::new();
    dir.write("bot.sh", script);
    failure(&dir, "empire --set round_length=2s", "stdio:sh bot.sh", "ends its turns with pass")
        .shows("cure", "`round_length`");
}

#[test]
#[ignore = "needs Node"]
fn a_reply_that_is_never_ended_gets_that_cure_with_or_without_a_length() {
    fails(&node_server("no-end"), "answers a turn with commands").shows("cure", "response.end");
    fails(&node_server("no-end-with-length"), LATER_TURNS)
        .shows("problem", "on a new connection")
        .shows("cure", "response.end");
    fails(&node_server("hangs-once"), LATER_TURNS).has_no_cure();
}

#[test]
#[ignore = "needs Node"]
fn the_map_is_blamed_only_when_node_marks_it() {
    fails(&node_server("forgets-map"), LATER_TURNS).shows("cure", "`map` comes only in round 1");
    fails(&node_server("no-plan"), LATER_TURNS).shows("log", "TypeError").has_no_cure();
}
