//! The referee as an HTTP client: every kind of server works, and a broken one costs only itself.

use crate::harness::{
    EMPIRE_ROAD, Json, NO_HURRY, SHORT_TIMEOUT, TestDir, assert_contains, assert_flawless,
    assert_status, run_to_end, script_bot,
};

/// Plays `bot` against a program on the same machine, which must come to no harm.
fn play_with(dir: &TestDir, bot: &str, flags: &str) -> Json {
    dir.write("road.json", EMPIRE_ROAD);
    let bots = shell_words::join([&format!("alice={bot}"), "run:botyard bot empire idle"]);
    let flags = format!("--map road.json --seed 1 --replay m.replay {NO_HURRY} {flags}");
    let result = dir.json(&format!("play empire {bots} {flags}"));
    assert_flawless(&result, 1);
    assert_eq!(dir.json("verify m.replay"), result);
    result
}

/// All the test bots give the same commands, so one that is lost or done twice changes the digest.
fn assert_plays_a_whole_game(bots: &[String]) {
    let dir = TestDir::new();
    let expected = play_with(&dir, "run:test_player", "");
    assert_flawless(&expected, 0);
    for bot in bots {
        assert_eq!(play_with(&dir, bot, ""), expected, "{bot}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn any_framing_works_and_a_closed_connection_is_no_miss() {
    let styles = ["chunked", "old", "close-after-reply", "close-on-request", "time-out"];
    assert_plays_a_whole_game(&styles.map(|style| format!("run:test_player --style {style}")));
}

#[test]
fn a_bot_that_throws_on_a_kept_connection_is_asked_again_and_has_made_an_error() {
    let dir = TestDir::new();
    let expected = play_with(&dir, "run:test_player", "--set rounds=2");
    let result = play_with(&dir, "run:test_player --style throw", "--set rounds=2");
    let reason = "made 4 errors, the first in round 1: it closed the connection without a reply, \
        so the request was sent again";
    assert_status(&result, 0, "finished", reason);
    assert_eq!(result["digest"], expected["digest"]);

    let shown = dir.run(&format!("check empire 'run:test_player --style throw' {NO_HURRY}")).stdout;
    assert_contains(&shown, "FAILED   answers each request the first time");
    assert_contains(&shown, "passed   ends its turns with pass");
}

#[test]
fn a_request_asks_for_a_reply_that_is_not_compressed() {
    let dir = TestDir::new();
    play_with(&dir, "run:test_player --record requests", "--set rounds=1");
    assert_contains(&dir.read("requests"), "\r\nAccept-Encoding: identity\r\n");
}

#[test]
#[ignore = "needs Python"]
fn a_bot_on_pythons_http_server_plays() {
    assert_plays_a_whole_game(&[
        script_bot("run:python3", "player.py", "HTTP/1.0"),
        script_bot("run:python3", "player.py", "HTTP/1.1"),
    ]);
}

#[test]
#[ignore = "needs Node"]
fn a_bot_on_nodes_http_plays() {
    assert_plays_a_whole_game(&[script_bot("run:node", "player.mjs", "")]);
}

#[test]
#[ignore = "needs Java"]
fn a_bot_on_javas_http_server_plays() {
    assert_plays_a_whole_game(&[script_bot("run:java", "Player.java", "")]);
}

#[test]
fn https_works_with_a_trusted_certificate_only() {
    for style in ["keep-alive", "old"] {
        let dir = TestDir::new();
        let mut bot = dir.start(&format!("test_player --tls bot.pem --style {style}"));
        let url = format!("https://{}/", bot.address().replace("127.0.0.1", "localhost"));
        let reason = "no TLS connection could be made: invalid peer certificate";
        assert_status(&play_with(&dir, &url, ""), 0, "invalid", reason);

        let play = format!("botyard play empire {url} idle --map road.json {NO_HURRY} --json");
        let mut trusting = dir.command(&play);
        trusting.env("SSL_CERT_FILE", "bot.pem");
        assert_flawless(&run_to_end(trusting).json(), 0);
    }
}

#[test]
fn three_missed_turns_in_a_row_lose_the_game() {
    let error_500 = r"it answered with HTTP status 500 Internal Server Error: \u{1b}[2JKeyError";
    let cases = [
        ("late", SHORT_TIMEOUT, "no reply within 2s"),
        ("drip", SHORT_TIMEOUT, "its reply began but did not end within 2s"),
        ("redirect", "", "it redirected to /bot/, and no redirect is followed"),
        ("server-error", "", error_500),
        ("not-http", "", "its reply is not HTTP"),
        ("flood", "", "the message is over the limit of 1 MiB"),
    ];
    for (fault, flags, reason) in cases {
        let result = play_with(&TestDir::new(), &format!("run:test_player --fault {fault}"), flags);
        let detail = format!("in round 4: missed 3 turns in a row: {reason}");
        assert_status(&result, 0, "timeout", &detail);
        assert_eq!(result["end"], "last-standing", "{result}");
        assert_eq!(result["players"][0]["errors"], 3, "{result}");
    }
}

#[test]
fn an_answer_after_two_misses_starts_the_count_again_and_late_commands_are_dropped() {
    let dir = TestDir::new();
    let result = play_with(&dir, "run:test_player --fault late --rounds 2,3,5,6", SHORT_TIMEOUT);
    assert_status(&result, 0, "finished", "alice made 4 errors, the first in round 2");
    assert!(!dir.stdout("transcript m.replay --seat 0").contains("buy_upgrade"));
}

#[test]
fn a_bot_that_never_passes_has_its_turn_ended_and_plays_on() {
    let dir = TestDir::new();
    let result = play_with(&dir, "run:test_player --fault never-pass", "");
    assert_status(&result, 0, "finished", "60 errors, the first in round 2: there is no upgrade 9");

    // Its twenty refused commands would take at least four seconds.
    let result = play_with(&dir, "run:test_player --fault dawdle", "--set round_length=2s");
    assert_eq!(result["steps"], 60);
    let transcript = dir.stdout("transcript m.replay --seat 0");
    assert_eq!(transcript.matches("the turn took longer than round_length (2s)").count(), 3);
}

#[test]
fn a_dead_bot_is_removed_if_botyard_started_it_and_misses_its_turns_if_not() {
    let dir = TestDir::new();
    let result = play_with(&dir, "run:test_player --fault die", "");
    let crash = "round 2: `test_player --fault die` exited with status 1;";
    assert_status(&result, 0, "crashed", crash);
    assert_status(&result, 0, "crashed", "out of ideas");

    let mut bot = dir.start("test_player --fault die");
    let result = play_with(&dir, &format!("http://{}", bot.address()), "");
    let misses = "round 4: missed 3 turns in a row: cannot connect to 127.0.0.1:";
    assert_status(&result, 0, "timeout", misses);
}

#[test]
#[cfg(target_os = "linux")]
fn a_bot_that_gives_no_name_loses_at_once() {
    let short_start = "--set startup=5s --set timeout=1s";
    let cases = [
        ("run:sleep 600", short_start, "timeout", "it must listen on BOTYARD_PORT within 5s"),
        ("stdio:sleep 600", short_start, "timeout", "it gave no name: no reply within 5s"),
        ("run:sh -c 'exit 3'", "", "crashed", "exited with status 3"),
        ("run:test_player --fault never-pass --rounds 0", "", "invalid", "`name` is missing"),
        ("run:test_player --fault redirect --rounds 0", "", "invalid", "it redirected to /bot/"),
    ];
    for (bot, flags, status, reason) in cases {
        let result = play_with(&TestDir::new(), bot, flags);
        assert_status(&result, 0, status, reason);
        assert_contains(result["players"][0]["detail"].text(), "in round 0");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_slow_start_is_no_slow_move() {
    let bot = "run:sh -c 'sleep 3; exec test_player --port {port}'";
    assert_flawless(&play_with(&TestDir::new(), bot, SHORT_TIMEOUT), 0);
}
