//! The maps, the points and the mark.

use std::collections::BTreeSet;

use serde_json::json;

use super::class::{grade, manifest, quick, student};
use crate::harness::{Json, TestDir, assert_contains, digests, recorded_matches};

#[test]
fn the_usual_opponents_are_played_on_the_same_maps_from_every_seat_in_every_game() {
    for game in ["ants", "empire", "ao-effect --set wait=1s --set duration=10s"] {
        let dir = TestDir::new();
        let grades =
            dir.json(&format!("grade {game} a=idle b=random --games 2 --max-games 2 --out out"));
        assert_eq!(grades["against"], ["random", "greedy", "champion"]);
        let records = recorded_matches(&dir, "out");
        let distinct = |fields: &[&str]| {
            let key =
                |record: &Json| Vec::from_iter(fields.iter().map(|&name| record[name].to_string()));
            BTreeSet::from_iter(records.iter().map(key)).len()
        };
        assert_eq!(records.len(), 24);
        assert_eq!(distinct(&["submission", "opponent", "seed", "bots"]), 24);
        assert_eq!(distinct(&["seed"]), 2);
        dir.json("verify out/replays/match-000024.replay");
    }
}

#[test]
fn only_a_result_near_the_mark_gets_more_maps_and_what_stays_near_is_marked() {
    let dir = TestDir::new();
    let grades =
        dir.json("grade ants greedy idle --against idle --seed 1 --max-games 12 --out out");
    let strong = student(&grades, "greedy");
    assert_eq!(strong["percent"], json!({"idle": 100.0}));
    assert_eq!(strong["close"], json!([]));
    let level = student(&grades, "idle");
    assert_eq!(level["percent"], json!({"idle": 50.0}));
    assert_eq!(level["passed"], ["idle"]);
    assert_eq!(level["close"], ["idle"]);
    assert_eq!(recorded_matches(&dir, "out").len(), 2 * (5 + 12));
}

#[test]
fn equal_strategies_get_equal_grades_and_equal_files_share_their_matches() {
    let dir = TestDir::new();
    for (name, comment) in [("ada", ""), ("ben", ""), ("cy", "mine")] {
        dir.write(&format!("class/{name}/bot.toml"), manifest("random", comment));
    }
    let grades = dir.json(&quick("class --against greedy"));
    for name in ["ben", "cy"] {
        assert_eq!(student(&grades, name)["percent"], student(&grades, "ada")["percent"]);
    }
    let digests = digests(&dir, "out");
    assert_eq!((digests.len(), BTreeSet::from_iter(digests.values()).len()), (4, 2));
}

#[test]
fn the_seed_is_fresh_and_with_it_an_appeal_plays_the_same_matches() {
    let played = |flags: &str| {
        let dir = TestDir::new();
        dir.write("ada/bot.toml", manifest("random", ""));
        let seed = dir.json(&quick(&format!("ada --against greedy {flags}")))["seed"].count();
        (seed, BTreeSet::from_iter(digests(&dir, "out").into_values()))
    };
    let first = played("");
    assert_ne!(played("").0, first.0);
    assert_eq!(played(&format!("--seed {}", first.0)), first);
}

#[test]
fn a_bot_that_never_moves_passes_no_level_by_its_draws() {
    let dir = TestDir::new();
    dir.write("ada.lua", "Handlers.add('Tick', function() error('oops') end)");
    let flags = "--against random --seed 1 --pass 10 --set wait=1s --set duration=10s";
    let grades = dir.json(&format!("grade ao-effect ada.lua {flags} --no-sandbox --out out"));
    let ada = &grades["students"][0];
    assert!(ada["percent"]["random"].number() >= 10.0, "{ada}");
    assert_eq!(ada["passed"], json!([]));
    assert_contains(ada["problem"].text(), "ada.lua:1: oops");
}

#[test]
fn a_bot_that_crashes_has_its_result_and_its_problem() {
    let dir = TestDir::new();
    dir.write("ada/bot.toml", "run = 'test_hive --fault die --rounds 40'");
    let ada = &grade(&dir, "ada")["students"][0];
    assert_eq!(ada["status"], "graded");
    assert_eq!(ada["percent"]["idle"], 0.0);
    assert_contains(ada["problem"].text(), "crashed in 2 of 2 matches: in round 40");
}

#[test]
fn a_failure_on_the_checks_one_map_keeps_no_bot_from_playing() {
    let dir = TestDir::new();
    dir.write("ada/bot.toml", "run = 'test_hive --fault die --rounds 10'");
    assert_eq!(grade(&dir, "ada")["students"][0]["status"], "graded");
    assert_contains(&dir.read("out/feedback/ada.html"), "Failed");
}

#[test]
fn the_teacher_is_told_of_an_opponent_that_fails() {
    let dir = TestDir::new();
    let output = dir.run(&quick("idle --against 'weak=run:test_hive --fault die --rounds 40'"));
    assert_contains(&output.succeeded().stderr, "The opponent weak was removed for a fault in 2");
    dir.write("empty/notes.txt", "");
    dir.assert_fails(&quick("idle --against empty"), 2, "empty cannot play");
}

#[test]
fn a_mark_that_makes_no_sense_is_refused() {
    let dir = TestDir::new();
    dir.assert_fails(&quick("idle --pass 0.6"), 2, "write 60 for 60%");
    dir.assert_fails(&quick("idle --pass NaN"), 2, "from 0 to 100");
    dir.assert_fails("grade ants idle --games 4 --max-games 3 --out out", 2, "is less than");
}
