//! `botyard rerun` feeds a bot a recorded match.

use serde_json::json;

use crate::yard::{Yard, assert_contains};

#[test]
fn the_same_bot_gives_the_same_answers_and_another_is_caught_at_its_first() {
    let yard = Yard::new();
    yard.write("random.lua", yard.run("bot ao-effect random").stdout);
    let games = [
        ("ants", "--set rounds=60", "'run:botyard bot ants random'"),
        ("empire", "--set rounds=9", "'run:botyard bot empire random'"),
        ("ao-effect", "--set duration=30s", "random.lua"),
    ];
    for (game, length, program) in games {
        yard.json(&format!("play {game} idle random {length} --seed 5 --replay m.replay"));
        let requests = yard
            .json_lines("transcript m.replay --seat 1")
            .iter()
            .filter(|it| it["step"].is_u64())
            .count();
        for bot in ["random", program] {
            let rerun = yard.json(&format!("rerun m.replay --seat 1 {bot}"));
            assert!(
                rerun["first_difference"].is_null() && rerun["requests"] == requests,
                "{game}: {rerun}"
            );
        }
        let rerun = yard.json("rerun m.replay --seat 1 idle --stop-at 4");
        assert!(
            rerun["step"] == 4 && rerun["first_difference"]["step"].as_u64() <= Some(1),
            "{game}: {rerun}"
        );
    }
}

#[test]
fn it_shows_the_output_by_step_and_waits_for_a_debugger() {
    let yard = Yard::new();
    yard.json("play ants idle --set rounds=9 --set timeout=50ms --replay m.replay");
    yard.write(
        "bot.sh",
        r#"n=0; while read -r _; do n=$((n+1)); echo "thought $n" >&2; m=H
        [ $n = 3 ] && sleep 0.3 && m=N; echo "[\"H\", \"H\", \"$m\"]"; done"#,
    );
    let outcome = yard.run("rerun m.replay --seat 0 'stdio:sh bot.sh' --stop-at 5").succeeded();
    assert_contains(&outcome.stderr, "[round 5] thought 5");
    assert!(
        outcome
            .stdout
            .starts_with("sent 5 requests, up to round 5: 1 answer differed, first in round 3\n")
    );
    assert!(
        outcome
            .stdout
            .ends_with("recorded  [\"H\",\"H\",\"H\"]\n  now       [\"H\",\"H\",\"N\"]\n")
    );
}

#[test]
fn it_reaches_the_request_that_a_bot_broke_on() {
    let yard = Yard::new();
    for fault in ["die", "garbage"] {
        let bot = format!("'run:test_hive --fault {fault}'");
        yard.json(&format!("play ants {bot} idle --replay m.replay"));
        let outcome = yard.run(&format!("rerun m.replay --seat 0 {bot} --json"));
        let rerun: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
        assert_eq!((&rerun["step"], &rerun["differences"]), (&json!(3), &json!(0)));
        assert_eq!(
            outcome.stderr.contains("gave no answer in round 3: `test_hive --fault die` exited"),
            fault == "die"
        );
    }
    yard.assert_fails("rerun m.replay --seat 2 idle", 2, "unknown seat `2`; choose from 0, 1");
}
