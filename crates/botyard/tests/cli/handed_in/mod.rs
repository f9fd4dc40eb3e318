//! The bot that plays is the one that was handed in, in whatever form it came.

mod builds;
mod cache;
mod forms;
mod machine_faults;
mod manifests;
mod names;
mod packages;
mod revisions;
mod shared_cases;
mod views;

use botyard_bots::archive::{Archive, Entry};
use serde_json::Value;

use crate::yard::Yard;

/// For a tournament that only has to show who plays.
const BRIEF: &str = "--games 1 --set rounds=2";

/// A shell script for a hive that registers under this name, and so shows which version plays.
fn hive_called(name: &str) -> String {
    format!("exec test_hive --name {name}\n")
}

/// A Python hive on stdio, which first runs `setup`.
fn python_hive(setup: &str) -> String {
    format!(
        "import json, sys\n{setup}\nfor line in sys.stdin:\n    \
         print(json.dumps(['N'] * len(json.loads(line).get('ants', []))), flush=True)\n"
    )
}

fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    Archive(files.iter().map(|&(path, text)| (path.into(), Entry::file(text))).collect()).to_zip()
}

fn name_in_play(yard: &Yard, bot: &str) -> String {
    let result = yard.json(&format!("play ants {bot} --set rounds=2"));
    result["players"][0]["name"].as_str().unwrap().to_owned()
}

fn name_in_tournament(yard: &Yard, bot: &str) -> String {
    let result = yard.json(&format!("tournament ants {bot} idle --no-sandbox {BRIEF}"));
    let row = standing_of(&result, bot);
    assert_eq!(row["withdrawn"], Value::Null, "{result}");
    row["name"].as_str().unwrap().to_owned()
}

/// `bot` is the spec that it was named by.
#[track_caller]
fn standing_of<'a>(result: &'a Value, bot: &str) -> &'a Value {
    let mut rows = result["standings"].as_array().unwrap().iter();
    rows.find(|row| row["bot"] == bot).unwrap_or_else(|| panic!("no {bot} in {result}"))
}

#[track_caller]
fn assert_all_played_cleanly(result: &Value) {
    for row in result["standings"].as_array().unwrap() {
        assert!(row["withdrawn"].is_null() && row["faults"] == 0 && row["errors"] == 0, "{result}");
    }
    assert_eq!(result["unplayed"], 0);
}
