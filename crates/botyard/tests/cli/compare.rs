//! `botyard compare`.

use std::thread;
use std::time::Duration;

#[cfg(unix)]
use rustix::process::Signal;

use crate::harness::{Gate, Json, NO_HURRY, TestDir, assert_contains};

const SHORT: &str = "--set rounds=80 --seed 1";

#[test]
fn it_stops_as_soon_as_it_knows() {
    let dir = TestDir::new();
    let cases =
        [("greedy idle", "better"), ("idle greedy", "not-better"), ("idle idle", "not-better")];
    for (bots, verdict) in cases {
        let result = dir.json(&format!("compare ants {bots} {SHORT}"));
        assert_eq!(result["verdict"], verdict, "{result}");
        assert!(result["pairs"].count() <= 200, "{result}");
        assert!(result["low"].number() <= result["elo"].number(), "{result}");
        assert!(result["elo"].number() <= result["high"].number(), "{result}");
    }
    let result = dir.json(&format!("compare ants greedy idle {SHORT} --max-pairs 3"));
    assert_eq!(result["verdict"], "undecided");
    assert_eq!(result["pairs"], 3);
    dir.assert_fails("compare ants idle idle --elo0 5 --elo1 5", 2, "must be below --elo1");
}

#[test]
fn the_number_of_jobs_changes_nothing() {
    let dir = TestDir::new();
    let run =
        |jobs| dir.json(&format!("compare empire greedy random --elo1 80 --seed 2 --jobs {jobs}"));
    assert_eq!(run(1), run(7));
}

#[test]
fn both_can_play_others_instead() {
    let others = "--against idle --against random --elo1 50";
    let result = TestDir::new().json(&format!("compare ants greedy idle {others} {SHORT}"));
    assert_eq!(result["verdict"], "better");
    assert_eq!(result["counts"].items().len(), 9);
}

#[test]
fn the_verdict_is_in_words_and_the_worst_map_can_be_played() {
    let dir = TestDir::new();
    let text = dir.stdout(&format!("compare ants idle greedy {SHORT} --elo1 100"));
    assert!(text.starts_with("idle is not better than greedy, and looks weaker\n"), "{text}");
    let (_, command) = text.lines().find_map(|line| line.split_once(": botyard ")).unwrap();
    let played = dir.stdout(command.trim_end_matches("--watch"));
    assert_contains(&played, "greedy wins");
    assert_contains(&played, "80 rounds");
}

#[test]
#[cfg(target_os = "linux")]
fn the_author_can_go_on_editing() {
    /// Outside a terminal, a comparison says how it stands only this often.
    const PAUSE_BETWEEN_REPORTS: Duration = Duration::from_secs(5);
    let dir = TestDir::new();
    let mut gate = Gate::new(&dir);
    dir.write("mine/bot.toml", "run = 'sh start.sh'");
    dir.write("mine/start.sh", gate.script("test_hive"));
    let flags = format!("--set rounds=2 {NO_HURRY} --elo0 -1 --elo1 1 --jobs 1 --json");
    let mut comparison = dir.start(&format!("botyard compare ants mine idle {flags}"));
    gate.allow(5);
    gate.wait_until_holding();

    dir.write("mine/start.sh", "exit 1");
    thread::sleep(PAUSE_BETWEEN_REPORTS);
    gate.allow(4);
    gate.wait_until_holding();
    comparison.wait_for("; evidence");
    comparison.signal(Signal::INT);
    let output = comparison.finish();
    assert_eq!(output.code, Some(130));
    let result = Json::parse(&output.stdout);
    assert!(result["pairs"].count() >= 3, "no pair was played after the edit: {result}");
    assert_eq!(result["faults"], [0, 0]);
    dir.assert_fails("compare ants mine idle", 1, "mine cannot play: `sh start.sh` exited");
}
