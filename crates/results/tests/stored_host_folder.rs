//! `host-format-1` is the `--out` folder of a host of version 0.1.0. It is never made again.

use std::convert::Infallible;
use std::fs;
use std::path::Path;

use botyard_core::MatchResult;
use botyard_results::{FolderLayout, ResultsFolder, read_replay};
use botyard_stats::{RunningStandings, Standing};
use serde_json::{Value, json};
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
    let mut standings = RunningStandings::new(false);
    for result in results {
        standings.add(result);
    }
    standings.fit_ratings();
    let rows = Vec::from_iter(standings.rows().iter().map(Standing::host_columns));
    folder.write_standings(&json!({"standings": rows}), &rows).unwrap();
}

#[test]
fn each_result_has_its_replay_and_the_standings_only_gain_ratings() {
    let copy = copy_of_stored_folder();
    let (folder, results) = open(copy.path());
    assert_eq!(results.len(), 3);
    for (number, result) in (1..).zip(&results) {
        assert_eq!(&read_replay(&folder.replay_path(number)).unwrap().result, result);
    }

    write_standings(&folder, &results);
    let old_and_new = |name: &str| {
        [Path::new(STORED), copy.path()]
            .map(|folder| fs::read_to_string(folder.join(name)).unwrap())
    };
    let [old_csv, new_csv] = old_and_new("standings.csv");
    let without_ratings = new_csv.lines().map(|line| line.rsplitn(4, ',').last().unwrap());
    assert_eq!(Vec::from_iter(without_ratings), Vec::from_iter(old_csv.lines()));

    let [old_json, mut new_json] =
        old_and_new("standings.json").map(|text| serde_json::from_str::<Value>(&text).unwrap());
    for row in new_json["standings"].as_array_mut().unwrap() {
        for column in ["rating", "low", "high"] {
            assert!(row.as_object_mut().unwrap().remove(column).unwrap().is_f64());
        }
    }
    assert_eq!(new_json, old_json);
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
    assert!(csv.lines().nth(1).unwrap().starts_with("1,greedy,4,4,0,0,100.0,4.8,0,"), "{csv}");
}
