//! `botyard tournament`.

use std::collections::BTreeMap;
use std::fs;
use std::net::TcpListener;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::sandbox::add_hive;
use crate::yard::{Running, Yard, assert_contains, eventually};

const FOUR: &str = "tournament ants idle random greedy champion --set rounds=120 --seed 3";

pub fn column(result: &Value, key: &str) -> Value {
    result["standings"].as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

pub fn lines(yard: &Yard, folder: &str) -> Vec<Value> {
    let text = fs::read_to_string(yard.path(folder).join("results.jsonl")).unwrap_or_default();
    text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}

/// Fails if a match is there twice.
pub fn digests(yard: &Yard, folder: &str) -> BTreeMap<u64, Value> {
    let lines = lines(yard, folder);
    let entry = |line: &Value| (line["match"].as_u64().unwrap(), line["digest"].clone());
    let digests = BTreeMap::from_iter(lines.iter().map(entry));
    assert_eq!(digests.len(), lines.len());
    digests
}

#[test]
fn a_round_robin_plays_every_map_from_every_seat_and_rates_the_bots() {
    let yard = Yard::new();
    let result = yard.json(&format!("{FOUR} --games 3 --out cup"));
    assert_eq!(result["matches"], 6 * 3 * 2);
    assert_eq!(column(&result, "name").as_array().unwrap()[..2], ["champion", "greedy"]);
    let best = &result["standings"][0];
    assert!(
        best["low"].as_f64() < best["rating"].as_f64()
            && best["rating"].as_f64() < best["high"].as_f64()
    );

    let mut seatings = BTreeMap::<_, Vec<_>>::new();
    for line in lines(&yard, "cup") {
        seatings.entry(line["seed"].as_u64()).or_default().push(line["bots"].clone());
    }
    assert!(
        seatings.values().all(|it| it.len() == 2 && it[0][0] == it[1][1] && it[0][1] == it[1][0])
    );
    assert_eq!(
        yard.json("verify cup/replays/match-000036.replay")["digest"],
        digests(&yard, "cup")[&36]
    );
    assert_eq!(serde_json::from_str::<Value>(&yard.read("cup/standings.json")).unwrap(), result);
}

#[test]
fn each_format_has_its_matches_and_the_same_result_for_any_number_of_jobs() {
    let yard = Yard::new();
    let formats = [
        ("round-robin", 10 * 2),
        ("round-robin --seats 3", 10 * 3),
        ("gauntlet", 4 * 2),
        ("swiss --rounds 3", 3 * 2 * 2),
        ("swiss --rounds 2 --seats 3", 2 * (3 + 2)),
        ("knockout", 4 * 2),
        ("knockout --seats 3", 2 + 2 + 3),
    ];
    for (format, matches) in formats {
        let run =
            |jobs| yard.json(&format!("{FOUR} random --games 1 --format {format} --jobs {jobs}"));
        let result = run(1);
        assert_eq!((&result["matches"], &result), (&json!(matches), &run(5)), "{format}");
        if format == "knockout" {
            assert_eq!(column(&result, "rank"), json!([1, 2, 3, 3, 5]));
            assert_eq!(result["standings"][0]["name"], "champion");
        }
    }
}

#[test]
fn it_goes_on_after_ctrl_c_and_after_being_killed() {
    let (yard, flags) = (Yard::new(), "--format swiss --rounds 3 --games 40");
    let whole = yard.json(&format!("{FOUR} {flags} --out whole"));
    for (signal, code) in [(Signal::INT, Some(130)), (Signal::KILL, None), (Signal::KILL, None)] {
        let before = lines(&yard, "cut").len();
        let running = yard.start(&format!("botyard {FOUR} {flags} --out cut --jobs 1"));
        eventually("more are played", || lines(&yard, "cut").len() > before + 20);
        running.signal(signal);
        assert_eq!(running.finish().code, code);
    }
    yard.write("cut/results.jsonl", yard.read("cut/results.jsonl") + r#"{"match":17,"rou"#);
    let without_seed = FOUR.replace("--seed 3", flags);
    assert_eq!(yard.json(&format!("{without_seed} --out cut")), whole);
    assert_eq!(digests(&yard, "cut"), digests(&yard, "whole"));
}

#[test]
fn a_changed_bot_or_setting_is_refused() {
    let yard = Yard::new();
    yard.write("mine/bot.toml", "run = 'test_hive'");
    let command = "tournament ants mine idle --no-sandbox --games 1 --set rounds=3 --out cup";
    let result = yard.json(command);
    yard.assert_fails(&format!("{command} --set rounds=4"), 2, "`rounds` was 3, and is now 4");
    yard.assert_fails(&format!("{command} --seed 1"), 2, "`seed` was");
    yard.assert_fails(&command.replace("idle", "greedy"), 2, "it has idle where greedy is now");
    yard.write("mine/more", "");
    yard.assert_fails(command, 2, "mine has changed");
    fs::remove_file(yard.path("mine/more")).unwrap();
    assert_eq!(yard.json(&command.replace("mine", "cup mine/")), result);

    yard.write("class/results.jsonl", "{}\n");
    yard.assert_fails(&command.replace("cup", "class"), 2, "choose another folder");
}

#[test]
fn a_bot_that_cannot_play_is_reported_first_and_ranks_last() {
    let yard = Yard::new();
    yard.write("unbuilt/bot.toml", "build = 'sh -c \"echo no semicolon; exit 3\"'\nrun = 'true'");
    yard.write("dead/bot.toml", "run = 'false'");
    yard.write("bare/notes.txt", "");
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let bots = format!("unbuilt dead bare/ bare/notes.txt away=http://{closed}/ idle greedy");
    let outcome = yard.run(&format!(
        "tournament empire {bots} --no-sandbox --set startup=300ms --games 1 --json"
    ));
    let (before, _) = outcome.stderr.split_once("playing 2 matches").unwrap();
    for reason in ["no semicolon", "`false` exited", "holds no bot", "connection refused"] {
        assert_contains(before, reason);
    }
    let result = outcome.json_lines().remove(0);
    assert_eq!(
        column(&result, "name"),
        json!(["greedy", "idle", "unbuilt", "dead", "bare", "bare/notes.txt", "away"])
    );
    assert_eq!(column(&result, "rank"), json!([1, 2, 3, 3, 3, 3, 3]));
    yard.assert_fails(
        "tournament ants dead idle random --format gauntlet --no-sandbox",
        1,
        "the gauntlet cannot play",
    );
    yard.assert_fails("tournament ants idle gredy", 2, "unknown bot `gredy`");
    yard.assert_fails("tournament ants idle greedy --seats 3", 2, "takes 3 to 1000 bots");
}

#[test]
fn a_bot_at_a_url_plays_one_match_at_a_time() {
    let yard = Yard::new();
    let mut bot = yard.start("botyard bot empire greedy --port 0");
    let url = format!("far=http://{}/", bot.address());
    let run = |bot: &str| {
        yard.json(&format!("tournament empire {bot} idle random --jobs 6 --games 3 --seed 1"))
    };
    let result = run(&url);
    assert_eq!(column(&result, "errors"), json!([0, 0, 0]));
    assert_eq!(column(&result, "wins"), column(&run("greedy"), "wins"));
    yard.assert_fails(&format!("tournament empire {url} {url}"), 2, "is named twice");
}

#[test]
fn a_name_stays_text() {
    let yard = Yard::new();
    let hive = |name| format!("'run:test_hive --name \"{name}\"'");
    let bots = [hive("=1+1"), hive("<img src=x>"), hive("idle")].join(" ");
    let result =
        yard.json(&format!("tournament ants {bots} idle --set rounds=2 --games 1 --out cup"));
    assert_eq!(column(&result, "name"), json!(["=1+1", "<img src=x>", "idle-2", "idle"]));
    assert_contains(&yard.read("cup/standings.csv"), "\n'=1+1,1,");
    let report = yard.read("cup/report.html");
    assert!(report.contains("&lt;img src=x&gt;") && !report.contains("<img"));
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn folders_with_fixed_ports_play_side_by_side_in_the_sandbox() {
    let yard = Yard::new();
    for folder in ["a", "b", "c"] {
        add_hive(&yard, folder, "nothing");
        fs::remove_file(yard.path(folder).join("bot.toml")).unwrap();
    }
    let flags =
        "--run 'python3 hive.py nothing' --jobs 3 --games 1 --set rounds=5 --set timeout=10s";
    let result = yard.json(&format!("tournament ants a b c {flags}"));
    assert_eq!((&result["matches"], column(&result, "errors")), (&json!(6), json!([0, 0, 0])));
}

#[test]
fn without_a_sandbox_folders_are_not_run() {
    let yard = Yard::new();
    yard.write("mine/bot.toml", "run = '/bin/true'");
    let mut command =
        yard.command(&format!("'{}' tournament ants mine idle", crate::yard::BOTYARD));
    command.env("PATH", "");
    let outcome = Running::new(command).finish();
    assert_eq!(outcome.code, Some(1));
    assert_contains(&outcome.stderr, "--no-sandbox runs the bots with your own rights");
}

#[test]
fn a_folder_of_the_first_format_opens_whole() {
    let folder = crate::yard::repository().join("crates/batch/tests/format-1");
    let book = botyard_batch::tournament::read(&folder).unwrap();
    let stored: Value =
        serde_json::from_slice(&fs::read(folder.join("standings.json")).unwrap()).unwrap();
    assert_eq!(json!(book.summary()), stored);
}

#[test]
fn a_match_keeps_to_one_core_when_all_are_busy() {
    let (yard, cores) = (Yard::new(), std::thread::available_parallelism().unwrap().get());
    yard.write("bot.sh", "unset OMP_NUM_THREADS OMP_THREAD_LIMIT; nproc >>seen; exec test_hive");
    yard.json("tournament ants 'run:sh bot.sh' idle --games 2 --set rounds=2");
    // The first is the trial before the matches. Under a quota, no core is this program's own.
    let seen = Vec::from_iter(yard.read("seen").lines().map(|it| it.parse::<usize>().unwrap()));
    assert_eq!(seen[1..], [if seen[0] == cores { 1 } else { seen[0] }; 4]);
}
