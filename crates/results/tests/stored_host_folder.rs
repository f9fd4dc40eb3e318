//! `host-format-1` is the `--out` folder of a host of version 0.1.0. It is never made again.

use std::convert::Infallible;
use std::fs;
use std::path::Path;

use botyard_core::MatchResult;
use botyard_results::{FolderLayout, ResultsFolder, read_replay};
use botyard_stats::{RunningStandings, Standing};
use serde_json::json;
use tempfile::TempDir;

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/host-format-1");

fn copy_of_stored_folder() -> TempDir {
    let copy = tempfile::tempdir().unwrap();
    for file in fs::read_dir(STORED).unwrap() {
        let file = file.unwrap();
        fs::copy(file.path(), copy.path().join(file.file_name())).unwrap();
    }
    copy
}

fn open(path: &Path) -> (ResultsFolder, Vec<MatchResult>) {
    let mut folder = ResultsFolder::lock(path, FolderLayout::Host).unwrap();
    let mut results = Vec::new();
    let keep = |result| {
        results.push(result);
        Ok::<(), Infallible>(())
    };
    folder.resume(keep).unwrap();
    (folder, results)
}

fn write_standings(folder: &ResultsFolder, results: &[MatchResult]) {
    let mut standings = RunningStandings::default();
    for result in results {
        standings.add(result);
    }
    let rows = Vec::from_iter(standings.rows().iter().map(Standing::unrated_columns));
    folder.write_standings(&json!({"standings": rows}), &rows).unwrap();
}

#[test]
fn each_result_has_its_replay_and_the_standings_come_out_as_they_were() {
    let copy = copy_of_stored_folder();
    let (folder, results) = open(copy.path());
    assert_eq!(results.len(), 3);
    for (number, result) in (1..).zip(&results) {
        assert_eq!(&read_replay(&folder.replay_path(number)).unwrap().result, result);
    }

    write_standings(&folder, &results);
    for name in ["standings.json", "standings.csv"] {
        let stored = fs::read_to_string(Path::new(STORED).join(name)).unwrap();
        assert_eq!(fs::read_to_string(copy.path().join(name)).unwrap(), stored);
    }
}

#[test]
fn a_later_run_goes_on_from_it() {
    let copy = copy_of_stored_folder();
    let (mut folder, results) = open(copy.path());
    folder.append(&results[0]).unwrap();
    drop(folder);

    let (folder, results) = open(copy.path());
    write_standings(&folder, &results);
    let csv = fs::read_to_string(copy.path().join("standings.csv")).unwrap();
    assert_eq!(csv.lines().nth(1), Some("1,greedy,4,4,0,0,100.0,4.8,0"));
}
