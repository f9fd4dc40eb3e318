//! `botyard rerun` feeds a bot a recorded match.

use crate::harness::{Json, NO_HURRY, TestDir, assert_contains};

#[test]
fn the_same_bot_gives_the_same_answers_and_another_is_caught_at_its_first() {
    let dir = TestDir::new();
    dir.write("random.lua", dir.stdout("bot ao-effect random"));
    let cases = [
        ("ants", "--set rounds=60", "'run:botyard bot ants random'"),
        ("empire", "--set rounds=9", "'run:botyard bot empire random'"),
        ("ao-effect", "--set duration=30s", "random.lua"),
    ];
    for (game, length, program) in cases {
        dir.json(&format!("play {game} idle random {length} --seed 5 --replay m.replay"));
        let entries = dir.json_lines("transcript m.replay --seat 1");
        let requests = entries.iter().filter(|entry| !entry["step"].is_null()).count();
        assert!(requests > 0, "{game}");
        for bot in ["random", program] {
            let rerun = dir.json(&format!("rerun m.replay --seat 1 {bot}"));
            assert!(rerun["first_difference"].is_null(), "{game}: {rerun}");
            assert_eq!(rerun["requests"], requests, "{game}: {rerun}");
        }
        let rerun = dir.json("rerun m.replay --seat 1 idle --stop-at 4");
        assert_eq!(rerun["step"], 4, "{game}: {rerun}");
        assert!(rerun["first_difference"]["step"].count() <= 1, "{game}: {rerun}");
    }
}

#[test]
fn it_shows_the_output_by_step_and_waits_for_a_debugger() {
    let dir = TestDir::new();
    dir.json("play ants idle --set rounds=9 --set timeout=50ms --replay m.replay");
    let script = r#"
        round=0
        while read -r _; do
            round=$((round + 1))
            echo "thought $round" >&2
            if [ $round = 3 ]; then sleep 0.3; move=N; else move=H; fi
            echo "[\"H\", \"H\", \"$move\"]"
        done"#;
    dir.write("bot.sh", script);
    let output = dir.run("rerun m.replay --seat 0 'stdio:sh bot.sh' --stop-at 5").succeeded();
    assert_contains(&output.stderr, "[round 5] thought 5");
    let summary = "sent 5 requests, up to round 5: 1 answer differed, first in round 3\n";
    let answers = "recorded  [\"H\",\"H\",\"H\"]\n  now       [\"H\",\"H\",\"N\"]\n";
    assert!(output.stdout.starts_with(summary), "{output:?}");
    assert!(output.stdout.ends_with(answers), "{output:?}");
}

#[test]
fn it_reaches_the_request_that_a_bot_broke_on() {
    let dir = TestDir::new();
    for fault in ["die", "garbage"] {
        let bot = format!("'run:test_hive --fault {fault}'");
        dir.json(&format!("play ants {bot} idle {NO_HURRY} --replay m.replay"));
        let output = dir.run(&format!("rerun m.replay --seat 0 {bot} --json"));
        let rerun = Json::parse(&output.stdout);
        assert_eq!(rerun["step"], 3);
        assert_eq!(rerun["differences"], 0);
        let crash = "gave no answer in round 3: `test_hive --fault die` exited";
        assert_eq!(output.stderr.contains(crash), fault == "die");
    }
    dir.assert_fails("rerun m.replay --seat 2 idle", 2, "unknown seat `2`; choose from 0, 1");
}

#[test]
fn a_mended_greeting_is_shown_as_the_bot_sent_it() {
    let dir = TestDir::new();
    dir.json(&format!("play empire stdio:cat idle --replay m.replay {NO_HURRY}"));
    let rerun = dir.json("rerun m.replay --seat 0 'run:botyard bot empire idle'");
    assert_eq!(rerun["first_difference"]["answer"], r#"{"name":"idle"}"#);
}

#[test]
fn a_bot_gets_the_keyboard_only_in_a_match_without_deadlines() {
    let dir = TestDir::new();
    dir.write("hive.sh", "read -r line; echo \"typed: $line.\"; exec test_hive");
    for (flags, expected) in [("--no-timeout", "typed: next."), (NO_HURRY, "typed: .")] {
        let play = format!("botyard play ants 'run:sh hive.sh' idle --set rounds=1 {flags}");
        dir.write("play.sh", format!("echo next | {play} --replay m.replay"));
        dir.start("sh play.sh").finish().succeeded();
        assert_contains(&dir.stdout("transcript m.replay --seat 0"), expected);
    }
}
