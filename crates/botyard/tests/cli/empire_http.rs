//! The referee as an HTTP client: every kind of server works, and a broken one costs only itself.

use serde_json::Value;

use crate::empire::ROAD;
use crate::yard::{Running, Yard, assert_contains, assert_fate, assert_flawless, repository};

/// Plays `bot` against a program on the same machine, which must come to no harm.
fn play_with(yard: &Yard, bot: &str, flags: &str) -> Value {
    yard.write("road.json", ROAD);
    let bots = shell_words::join([&format!("alice={bot}"), "run:botyard bot empire idle"]);
    let result = yard
        .json(&format!("play empire {bots} --map road.json --seed 1 --replay m.replay {flags}"));
    assert_flawless(&result, 1);
    assert_eq!(yard.json("verify m.replay"), result);
    result
}

/// All the test bots give the same commands, so one that is lost or done twice changes the digest.
fn assert_plays_a_whole_game(bots: impl IntoIterator<Item = String>) {
    let yard = Yard::new();
    let expected = play_with(&yard, "run:test_player", "");
    assert_flawless(&expected, 0);
    bots.into_iter().for_each(|bot| assert_eq!(play_with(&yard, &bot, ""), expected, "{bot}"));
}

fn test_bot(interpreter: &str, file: &str) -> String {
    format!(
        "run:{interpreter} '{}'",
        repository().join("crates/botyard/tests/bots").join(file).display()
    )
}

#[test]
fn any_framing_works_and_a_closed_connection_is_no_miss() {
    let styles = ["chunked", "old", "close-after-reply", "close-on-request", "time-out"];
    assert_plays_a_whole_game(styles.map(|style| format!("run:test_player --style {style}")));
}

#[test]
#[ignore = "needs Python"]
fn a_bot_on_pythons_http_server_plays() {
    assert_plays_a_whole_game(
        ["1.0", "1.1"].map(|it| format!("{} HTTP/{it}", test_bot("python3", "player.py"))),
    );
}

#[test]
#[ignore = "needs Node"]
fn a_bot_on_nodes_http_plays() {
    assert_plays_a_whole_game([test_bot("node", "player.mjs")]);
}

#[test]
#[ignore = "needs Java"]
fn a_bot_on_javas_http_server_plays() {
    assert_plays_a_whole_game([test_bot("java", "Player.java")]);
}

#[test]
fn https_works_with_a_trusted_certificate_only() {
    for style in ["keep-alive", "old"] {
        let yard = Yard::new();
        let mut bot = yard.start(&format!("test_player --tls bot.pem --style {style}"));
        let url = format!("https://{}/", bot.address().replace("127.0.0.1", "localhost"));
        assert_fate(
            &play_with(&yard, &url, ""),
            0,
            "invalid",
            "no TLS connection could be made: invalid peer certificate",
        );
        let mut trusting =
            yard.command(&format!("botyard play empire {url} idle --map road.json --json"));
        trusting.env("SSL_CERT_FILE", "bot.pem");
        assert_flawless(&Running::new(trusting).finish().json_lines()[0], 0);
    }
}

#[test]
fn three_missed_turns_in_a_row_lose_the_game() {
    let cases = [
        ("late", "no reply within 500ms"),
        ("redirect", "it redirected to /bot/, and no redirect is followed"),
        (
            "server-error",
            r"it answered with HTTP status 500 Internal Server Error: \u{1b}[2JKeyError",
        ),
        ("not-http", "its reply is not HTTP"),
        ("flood", "the message is over the limit of 1 MiB"),
        ("drip", "its reply began but did not end within 500ms"),
    ];
    for (fault, reason) in cases {
        let result = play_with(
            &Yard::new(),
            &format!("run:test_player --fault {fault}"),
            "--set timeout=500ms",
        );
        assert_fate(
            &result,
            0,
            "timeout",
            &format!("in round 4: missed 3 turns in a row: {reason}"),
        );
        assert!(
            result["end"] == "last-standing" && result["players"][0]["errors"] == 3,
            "{result}"
        );
    }
}

#[test]
fn an_answer_after_two_misses_starts_the_count_again_and_late_commands_are_dropped() {
    let yard = Yard::new();
    let result =
        play_with(&yard, "run:test_player --fault late --rounds 2,3,5,6", "--set timeout=500ms");
    assert_fate(&result, 0, "finished", "alice made 4 errors, the first in round 2");
    assert!(!yard.run("transcript m.replay --seat 0").stdout.contains("buy_upgrade"));
}

#[test]
fn a_bot_that_never_passes_has_its_turn_ended_and_plays_on() {
    let result = play_with(&Yard::new(), "run:test_player --fault never-pass", "");
    assert_fate(&result, 0, "finished", "60 errors, the first in round 2: there is no upgrade 9");

    let yard = Yard::new();
    assert_eq!(
        play_with(&yard, "run:test_player --fault dawdle", "--set round_length=900ms")["steps"],
        60
    );
    let transcript = yard.run("transcript m.replay --seat 0").stdout;
    assert_eq!(transcript.matches("the turn took longer than round_length (900ms)").count(), 3);
}

#[test]
fn a_dead_bot_is_removed_if_botyard_started_it_and_misses_its_turns_if_not() {
    let yard = Yard::new();
    let result = play_with(&yard, "run:test_player --fault die", "");
    assert_fate(&result, 0, "crashed", "round 2: `test_player --fault die` exited with status 1;");
    assert_fate(&result, 0, "crashed", "out of ideas");

    let mut bot = yard.start("test_player --fault die");
    let result = play_with(&yard, &format!("http://{}", bot.address()), "");
    assert_fate(
        &result,
        0,
        "timeout",
        "round 4: missed 3 turns in a row: cannot connect to 127.0.0.1:",
    );
}

#[test]
fn a_bot_that_gives_no_name_loses_at_once() {
    let cases = [
        ("run:sleep 60", "timeout", "it must listen on BOTYARD_PORT within 2s"),
        ("stdio:sleep 60", "timeout", "it gave no name: no reply within 2s"),
        ("run:sh -c 'exit 3'", "crashed", "exited with status 3"),
        ("run:test_player --fault never-pass --rounds 0", "invalid", "`name` is missing"),
        ("run:test_player --fault redirect --rounds 0", "invalid", "it redirected to /bot/"),
    ];
    for (bot, status, reason) in cases {
        let result = play_with(&Yard::new(), bot, "--set startup=2s --set timeout=1s");
        assert_fate(&result, 0, status, reason);
        assert_contains(result["players"][0]["detail"].as_str().unwrap(), "in round 0");
    }
}

#[test]
fn a_slow_start_is_no_slow_move() {
    let bot = "run:sh -c 'sleep 1; exec test_player --port {port}'";
    assert_flawless(&play_with(&Yard::new(), bot, "--set timeout=700ms"), 0);
}
