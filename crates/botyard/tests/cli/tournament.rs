//! `botyard tournament`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

#[cfg(unix)]
use rustix::process::Signal;

use crate::harness::{
    BOTYARD, ClosedPort, Gate, Json, NO_HURRY, TestDir, add_prying_hive, assert_contains, digests,
    eventually, recorded_matches, repository, run_to_end,
};

const FOUR_BOTS: &str = "tournament ants idle random greedy champion --set rounds=120 --seed 3";

#[test]
fn a_round_robin_plays_every_map_from_every_seat_and_rates_the_bots() {
    let dir = TestDir::new();
    let result = dir.json(&format!("{FOUR_BOTS} --games 3 --out cup"));
    assert_eq!(result["matches"], 6 * 3 * 2);
    let best = &result["standings"][0];
    assert_eq!(best["name"], "champion");
    assert_eq!(result["standings"][1]["name"], "greedy");
    assert!(best["low"].number() < best["rating"].number(), "{best}");
    assert!(best["rating"].number() < best["high"].number(), "{best}");

    let mut seatings_by_seed: BTreeMap<u64, BTreeSet<String>> = BTreeMap::new();
    for record in recorded_matches(&dir, "cup") {
        let seatings = seatings_by_seed.entry(record["seed"].count()).or_default();
        seatings.insert(record["bots"].to_string());
    }
    assert_eq!(Vec::from_iter(seatings_by_seed.values().map(BTreeSet::len)), [6 * 2; 3]);
    let last = dir.json("verify cup/replays/match-000036.replay");
    assert_eq!(last["digest"], digests(&dir, "cup")[&36]);
    assert_eq!(Json::parse(&dir.read("cup/standings.json")), result);
}

#[test]
fn each_format_has_its_matches_and_the_same_result_for_any_number_of_jobs() {
    let dir = TestDir::new();
    let formats = [
        ("round-robin", 10 * 2),
        ("round-robin --seats 3", 10 * 3),
        ("gauntlet", 4 * 2),
        ("swiss --rounds 3", 3 * 2 * 2),
        ("swiss --rounds 2 --seats 3", 2 * (3 + 2)),
        ("knockout --seeded", 4 * 2),
        ("knockout --seats 3", 2 + 2 + 3),
    ];
    for (format, matches) in formats {
        let tournament = format!("{FOUR_BOTS} random --games 1 --format {format}");
        let result = dir.json(&format!("{tournament} --jobs 1"));
        assert_eq!(result["matches"], matches, "{format}");
        assert_eq!(result, dir.json(&format!("{tournament} --jobs 5")), "{format}");
        if format == "knockout --seeded" {
            assert_eq!(result["standings"].column("rank"), [1, 2, 3, 3, 5]);
            assert_eq!(result["standings"][0]["name"], "champion");
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn it_goes_on_after_ctrl_c_and_after_being_killed() {
    let dir = TestDir::new();
    let mut gate = Gate::new(&dir);
    dir.write("hive.sh", gate.script("test_hive"));
    // The hive plays 8 matches in each of the 3 rounds.
    let tournament = format!(
        "tournament ants 'run:sh hive.sh' random greedy champion --format swiss --rounds 3 \
         --games 4 --set rounds=120 {NO_HURRY} --jobs 1"
    );
    for (signal, code) in [(Signal::INT, Some(130)), (Signal::KILL, None), (Signal::KILL, None)] {
        let before = recorded_matches(&dir, "cut").len();
        gate.allow(8);
        let running = dir.start(&format!("botyard {tournament} --seed 3 --out cut"));
        gate.wait_until_holding();
        eventually("more are recorded", || recorded_matches(&dir, "cut").len() >= before + 5);
        running.signal(signal);
        assert_eq!(running.finish().code, code);
    }
    assert!(recorded_matches(&dir, "cut").len() < 48);
    dir.write("cut/results.jsonl", dir.read("cut/results.jsonl") + r#"{"match":17,"rou"#);

    gate.open();
    let whole = dir.json(&format!("{tournament} --seed 3 --out whole"));
    assert_eq!(whole["matches"], 48);
    // The folder remembers the seed.
    assert_eq!(dir.json(&format!("{tournament} --out cut")), whole);
    assert_eq!(digests(&dir, "cut"), digests(&dir, "whole"));
}

#[test]
fn a_changed_bot_or_setting_is_refused() {
    let dir = TestDir::new();
    dir.write("mine/bot.toml", "run = 'test_hive'");
    let command = "tournament ants mine idle --no-sandbox --games 1 --set rounds=3 --out cup";
    let result = dir.json(command);
    dir.assert_fails(&format!("{command} --set rounds=4"), 2, "`rounds` was 3, and is now 4");
    dir.assert_fails(&format!("{command} --seed 1"), 2, "`seed` was");
    dir.assert_fails(&command.replace("idle", "greedy"), 2, "it has idle where greedy is now");
    dir.write("mine/more", "");
    dir.assert_fails(command, 2, "mine has changed");
    dir.remove("mine/more");
    assert_eq!(dir.json(&command.replace("mine", "cup mine/")), result);

    dir.write("class/results.jsonl", "{}\n");
    dir.assert_fails(&command.replace("cup", "class"), 2, "choose another folder");
}

#[test]
#[cfg(target_os = "linux")]
fn a_bot_that_cannot_play_is_reported_first_and_ranks_last() {
    let dir = TestDir::new();
    dir.write("unbuilt/bot.toml", "build = 'sh -c \"echo no semicolon; exit 3\"'\nrun = 'true'");
    dir.write("dead/bot.toml", "run = 'false'");
    dir.write("bare/notes.txt", "");
    let closed = ClosedPort::new();
    let away = format!("away=http://{}/", closed.address);
    let bots = format!("unbuilt dead bare/ bare/notes.txt {away} idle greedy");
    let flags = "--no-sandbox --set startup=5s --games 1 --json";
    let output = dir.run(&format!("tournament empire {bots} {flags}"));
    let (before_play, _) = output.stderr.split_once("playing 2 matches").unwrap();
    for reason in ["no semicolon", "`false` exited", "holds no bot", "connection refused"] {
        assert_contains(before_play, reason);
    }
    let result = output.json();
    let names = ["greedy", "idle", "unbuilt", "dead", "bare", "bare/notes.txt", "away"];
    assert_eq!(result["standings"].column("name"), names);
    assert_eq!(result["standings"].column("rank"), [1, 2, 3, 3, 3, 3, 3]);

    let gauntlet = "tournament ants dead idle random --format gauntlet --no-sandbox";
    dir.assert_fails(gauntlet, 1, "the gauntlet cannot play");
    dir.assert_fails("tournament ants idle gredy", 2, "unknown bot `gredy`");
    dir.assert_fails("tournament ants idle greedy --seats 3", 2, "takes 3 to 1000 bots");
}

#[test]
fn a_bot_at_a_url_plays_one_match_at_a_time() {
    let dir = TestDir::new();
    let mut server = dir.start("botyard bot empire greedy --port 0");
    let url = format!("far=http://{}/", server.address());
    let standings_with = |bot: &str| {
        let flags = format!("--jobs 6 --games 3 --seed 1 {NO_HURRY}");
        dir.json(&format!("tournament empire {bot} idle random {flags}"))["standings"].clone()
    };
    let standings = standings_with(&url);
    assert_eq!(standings.column("errors"), [0, 0, 0]);
    assert_eq!(standings.column("wins"), standings_with("greedy").column("wins"));
    dir.assert_fails(&format!("tournament empire {url} {url}"), 2, "is named twice");
}

#[test]
fn a_name_stays_text() {
    let dir = TestDir::new();
    let hive = |name| format!("'run:test_hive --name \"{name}\"'");
    let bots = [hive("=1+1"), hive("<img src=x>"), hive("idle")].join(" ");
    let flags = format!("--set rounds=2 {NO_HURRY} --games 1 --out cup");
    let result = dir.json(&format!("tournament ants {bots} idle {flags}"));
    assert_eq!(result["standings"].column("name"), ["=1+1", "<img src=x>", "idle-2", "idle"]);
    assert_contains(&dir.read("cup/standings.csv"), "\n'=1+1,1,");
    let report = dir.read("cup/report.html");
    assert_contains(&report, "&lt;img src=x&gt;");
    assert!(!report.contains("<img"));
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn folders_with_fixed_ports_play_side_by_side_in_the_sandbox() {
    let dir = TestDir::new();
    for folder in ["a", "b", "c"] {
        add_prying_hive(&dir, folder, "nothing");
        dir.remove(&format!("{folder}/bot.toml"));
    }
    let flags = "--run 'python3 hive.py nothing' --jobs 3 --games 1 --set rounds=5";
    let result = dir.json(&format!("tournament ants a b c {flags} {NO_HURRY}"));
    assert_eq!(result["matches"], 6);
    assert_eq!(result["standings"].column("errors"), [0, 0, 0]);
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_sandbox_folders_are_not_run() {
    let dir = TestDir::new();
    dir.write("mine/bot.toml", "run = '/bin/true'");
    let mut command = dir.command(&format!("'{BOTYARD}' tournament ants mine idle"));
    command.env("PATH", "");
    run_to_end(command).assert_failed(1, "--no-sandbox runs the bots with your own rights");
}

#[test]
fn a_folder_of_the_first_format_opens_whole() {
    let folder = repository().join("crates/batch/tests/format-1");
    let results = botyard_batch::tournament::read(&folder).unwrap();
    let stored = Json::parse(&fs::read_to_string(folder.join("standings.json")).unwrap());
    assert_eq!(stored["standings"], serde_json::json!(results.standings()));
}

#[test]
#[cfg(target_os = "linux")]
fn a_match_keeps_to_one_core_when_all_are_busy() {
    let dir = TestDir::new();
    dir.write("bot.sh", "unset OMP_NUM_THREADS OMP_THREAD_LIMIT; nproc >>seen; exec test_hive");
    dir.json("tournament ants 'run:sh bot.sh' idle --games 2 --set rounds=2");
    let seen: Vec<usize> = dir.read("seen").lines().map(|line| line.parse().unwrap()).collect();
    let (&in_smoke_test, in_matches) = seen.split_first().unwrap();
    // Under a quota, no core is this program's own.
    let has_quota = in_smoke_test != std::thread::available_parallelism().unwrap().get();
    let expected = if has_quota { in_smoke_test } else { 1 };
    assert_eq!(in_matches, [expected; 4]);
}
