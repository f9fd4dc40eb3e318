//! The runs that are kept without `--out`.

use std::fs;
use std::path::PathBuf;

use rustix::process::Signal;

use crate::harness::{Gate, NO_HURRY, RunningCommand, TestDir, assert_contains, eventually};
use crate::host::{join, start_host};

const SHORT_CUP: &str = "tournament ants idle greedy --games 1 --set rounds=5";

fn kept_runs(dir: &TestDir) -> Vec<PathBuf> {
    let entries = fs::read_dir(dir.path(".data/botyard/runs")).into_iter().flatten();
    entries.map(|entry| entry.unwrap().path()).collect()
}

fn start_with(dir: &TestDir, arguments: &str, variable: &str, value: &str) -> RunningCommand {
    let mut command = dir.command(&format!("botyard {arguments}"));
    command.env(variable, value);
    RunningCommand::new(command)
}

#[test]
fn a_tournament_that_is_killed_goes_on_as_it_said_it_would() {
    let dir = TestDir::new();
    let mut gate = Gate::new(&dir);
    dir.write("hive.sh", gate.script("test_hive"));
    let cup = format!(
        "tournament ants idle 'run:sh hive.sh' --games 2 --jobs 1 --set rounds=5 {NO_HURRY}"
    );
    gate.allow(3);
    let mut killed = dir.start(&format!("botyard {cup}"));
    let folder = PathBuf::from(killed.wait_for("this run is kept in "));
    let flags = killed.wait_for("the same command goes on with ");
    let results = || fs::read_to_string(folder.join("results.jsonl")).unwrap().lines().count();
    eventually("two matches are kept", || results() == 2);
    drop(killed);

    gate.open();
    let resumed = dir.run(&format!("{cup} {flags}")).succeeded();
    assert_contains(&resumed.stderr, "2 of 4 matches are played already");
    assert_eq!(results(), 4);
    dir.json(&format!("verify '{}/replays/match-000001.replay'", folder.display()));
    assert_eq!(kept_runs(&dir), [folder]);
}

#[test]
fn a_host_keeps_its_matches_and_says_how_to_go_on() {
    let dir = TestDir::new();
    let (host, address) = start_host(&dir, "idle --matches 1 --set rounds=3 --json");
    let _ada = join(&dir, &address, "Ada");
    let output = host.finish();
    assert_contains(&output.stderr, "goes on from here with --out");
    dir.json(&format!("verify '{}'", output.json()["replay"].text()));
}

#[test]
fn nothing_is_kept_of_a_run_that_asks_so_or_plays_nothing() {
    let dir = TestDir::new();
    dir.json(&format!("{SHORT_CUP} --no-keep"));
    dir.json(&format!("{SHORT_CUP} --out cup"));
    let (mut host, _) = start_host(&dir, "");
    host.wait_for("this run is kept in");
    host.signal(Signal::INT);
    host.finish().succeeded();
    assert_eq!(kept_runs(&dir), [] as [PathBuf; 0]);
}

#[test]
fn a_data_folder_that_cannot_be_written_stops_no_run() {
    let dir = TestDir::new();
    let output = start_with(&dir, SHORT_CUP, "XDG_DATA_HOME", "/dev/null/data").finish();
    assert_contains(&output.succeeded().stderr, "this run is not kept");
}

#[test]
fn a_kept_run_whose_folder_fails_plays_on() {
    let dir = TestDir::new();
    let (mut host, address) = start_host(&dir, "idle --matches 2 --set rounds=3 --json");
    fs::remove_dir_all(host.wait_for("this run is kept in ")).unwrap();
    let _bots = ["Ada", "Ben"].map(|name| join(&dir, &address, name));
    host.wait_for("its further matches are not kept");
    assert_eq!(host.finish().json_lines().len(), 2);
}

#[test]
fn long_runs_stay_within_the_limit_and_only_finished_ones_are_trimmed() {
    let dir = TestDir::new();
    let (mut host, _) = start_host(&dir, "");
    let in_use = PathBuf::from(host.wait_for("this run is kept in "));
    let mut folders = Vec::new();
    for _ in 0..3 {
        let cup = "tournament ants idle idle --games 150 --set rounds=1 --json";
        let mut run = start_with(&dir, cup, "BOTYARD_RUNS_SIZE", "1MB");
        folders.push(PathBuf::from(run.wait_for("this run is kept in ")));
        run.wait_for("keeps only its latest");
        run.wait_for("its results have reached");
        assert_eq!(run.finish().json()["matches"], 300);
    }
    let size = |entry: fs::DirEntry| entry.metadata().unwrap().len();
    let replays = fs::read_dir(folders[2].join("replays")).unwrap().flatten();
    assert!((1..=250_000).contains(&replays.map(size).sum::<u64>()));
    assert!(folders[2].join("results.jsonl").metadata().unwrap().len() < 130_000);
    assert_eq!(
        folders.iter().map(|folder| folder.exists()).collect::<Vec<_>>(),
        [false, true, true]
    );
    assert!(in_use.join("results.jsonl").exists());
}
