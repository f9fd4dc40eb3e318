//! `botyard compare`.

use rustix::process::Signal;
use serde_json::json;

use crate::yard::{Yard, assert_contains};

const SHORT: &str = "--set rounds=80 --seed 1";

#[test]
fn it_stops_as_soon_as_it_knows() {
    let yard = Yard::new();
    let cases =
        [("greedy idle", "better"), ("idle greedy", "not-better"), ("idle idle", "not-better")];
    for (bots, verdict) in cases {
        let result = yard.json(&format!("compare ants {bots} {SHORT}"));
        assert!(result["verdict"] == verdict && result["pairs"].as_u64() <= Some(200), "{result}");
        assert!(result["low"].as_f64() <= result["elo"].as_f64(), "{result}");
    }
    let result = yard.json(&format!("compare ants greedy idle {SHORT} --max-pairs 3"));
    assert_eq!((&result["verdict"], &result["pairs"]), (&json!("undecided"), &json!(3)));
    yard.assert_fails("compare ants idle idle --elo0 5 --elo1 5", 2, "must be below --elo1");
}

#[test]
fn the_number_of_jobs_changes_nothing() {
    let yard = Yard::new();
    let run =
        |jobs| yard.json(&format!("compare empire greedy random --elo1 80 --seed 2 --jobs {jobs}"));
    assert_eq!(run(1), run(7));
}

#[test]
fn both_can_play_others_instead() {
    let others = "--against idle --against random --elo1 50";
    let result = Yard::new().json(&format!("compare ants greedy idle {others} {SHORT}"));
    assert_eq!(result["verdict"], "better");
    assert_eq!(result["counts"].as_array().unwrap().len(), 9);
}

#[test]
fn the_verdict_is_in_words_and_the_worst_map_can_be_played() {
    let yard = Yard::new();
    let text = yard.run(&format!("compare ants idle greedy {SHORT} --elo1 100")).succeeded().stdout;
    assert!(text.starts_with("idle is not better than greedy, and looks weaker\n"), "{text}");
    let (_, command) = text.lines().find_map(|line| line.split_once(": botyard ")).unwrap();
    let played = yard.run(command.trim_end_matches("--watch")).succeeded().stdout;
    assert_contains(&played, "greedy wins");
    assert_contains(&played, "80 rounds");
}

#[test]
fn the_author_can_go_on_editing() {
    let yard = Yard::new();
    yard.write("mine/bot.toml", "run = 'sh start.sh'");
    yard.write("mine/start.sh", "exec test_hive");
    let mut running =
        yard.start("botyard compare ants mine idle --set rounds=2 --elo0 -1 --elo1 1 --json");
    running.wait_for("pairs; evidence");
    yard.write("mine/start.sh", "exit 1");
    running.wait_for("pairs; evidence");
    running.signal(Signal::INT);
    let outcome = running.finish();
    assert_eq!(outcome.code, Some(130));
    assert_contains(&outcome.stdout, r#""faults":[0,0]"#);
    yard.assert_fails("compare ants mine idle", 1, "mine cannot play: `sh start.sh` exited");
}
