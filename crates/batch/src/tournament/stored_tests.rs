//! `tests/format-1` is the folder of a tournament of version 0.1.0. It is never made again.

use std::fs;
use std::path::Path;

use botyard_bots::{BotSpec, PrepareOptions, Sandboxed};
use botyard_core::Seed;
use botyard_referee::{MatchSpec, StopToken};
use itertools::Itertools;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{OpenTournament, System, Tournament, read};
use crate::examples::empire;
use crate::{BatchError, Resources};

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-1");

fn text_of(folder: impl AsRef<Path>, name: &str) -> String {
    fs::read_to_string(folder.as_ref().join(name)).unwrap()
}

fn json_of(folder: impl AsRef<Path>, name: &str) -> Value {
    serde_json::from_str(&text_of(folder, name)).unwrap()
}

/// The digests of a folder's matches, in the order of their numbers.
fn digests(folder: impl AsRef<Path>) -> Vec<String> {
    let number_and_digest = |line: &str| {
        let record: Value = serde_json::from_str(line).unwrap();
        (record["match"].as_u64().unwrap(), record["digest"].as_str().unwrap().to_owned())
    };
    let journal = text_of(folder, "results.jsonl");
    journal.lines().map(number_and_digest).sorted().map(|(_, digest)| digest).collect()
}

/// Checks that a summary has each field of a stored folder's `standings.json`, unchanged.
#[track_caller]
fn assert_has_all_of(summary: &Value, stored: &str) {
    for (key, value) in json_of(stored, "standings.json").as_object().unwrap() {
        assert_eq!(&summary[key], value, "{key}");
    }
}

/// Opens the tournament that was stored, in another folder.
fn open(folder: &Path) -> Result<OpenTournament, BatchError> {
    let mut spec = MatchSpec::new(empire(), Vec::new(), Seed(1));
    spec.settings["rounds"] = 4.into();
    let bots = ["idle", "greedy", "random"].map(|name| BotSpec::parse(name, empire()).unwrap());
    let tournament = Tournament {
        spec,
        seed: Some(Seed(1)),
        bots: bots.into(),
        options: PrepareOptions { sandboxed: Sandboxed::Folders, ..PrepareOptions::default() },
        system: System::Knockout,
        is_seeded: false,
        seats: 2,
        maps_a_table: 1,
        swiss_rounds: None,
        out: Some(folder.to_owned()),
    };
    tournament.open(&Resources::default(), &StopToken::new())
}

/// A tournament of today's format that has not begun, after an edit to its manifest.
fn new_folder_with(edit: impl FnOnce(&mut Value)) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    drop(open(folder.path()).unwrap());
    let mut manifest = json_of(&folder, "tournament.json");
    edit(&mut manifest);
    fs::write(folder.path().join("tournament.json"), manifest.to_string()).unwrap();
    folder
}

fn refusal(folder: &TempDir) -> String {
    match open(folder.path()) {
        Err(BatchError::Input(error)) => error.cause,
        Err(error) => panic!("{error}"),
        Ok(_) => panic!("the folder was accepted"),
    }
}

#[test]
fn a_folder_of_format_1_has_rules_version_1_and_its_standings() {
    let results = read(Path::new(STORED)).unwrap();
    assert_eq!(results.manifest.config.rules, 1);
    let summary = json!(results.summary());
    assert_has_all_of(&summary, STORED);
    let tie = json!({
        "round": 1, "winner": "greedy", "losers": ["random"],
        "tie_break": {"by": "score"}, "scores": [6, 4],
    });
    assert_eq!(summary["ties"], json!([tie]));
}

#[test]
fn a_folder_of_format_1_goes_on_to_the_same_end() {
    let copy = tempfile::tempdir().unwrap();
    let manifest = text_of(STORED, "tournament.json");
    let first_round = text_of(STORED, "results.jsonl").lines().take(2).join("\n");
    fs::write(copy.path().join("tournament.json"), &manifest).unwrap();
    fs::write(copy.path().join("results.jsonl"), first_round).unwrap();

    let mut played = 0;
    open(copy.path()).unwrap().play(|| played += 1).unwrap();
    assert_eq!(played, 2);
    assert_eq!(digests(&copy), digests(STORED));
    assert_has_all_of(&json_of(&copy, "standings.json"), STORED);
    assert_eq!(text_of(&copy, "tournament.json"), manifest);
}

#[test]
fn another_rules_version_is_refused() {
    let folder = new_folder_with(|manifest| manifest["terms"]["rules"] = 99.into());
    assert!(refusal(&folder).contains("it was played by a Botyard with other rules"));
}

#[test]
fn another_version_of_a_built_in_entrant_is_a_changed_bot() {
    let folder =
        new_folder_with(|manifest| manifest["entrants"][1]["built_in_version"] = 99.into());
    assert!(refusal(&folder).contains("greedy has changed"));
}

#[test]
fn a_later_format_asks_for_a_newer_botyard() {
    let folder = new_folder_with(|manifest| manifest["format"] = 3.into());
    assert_eq!(refusal(&folder), "it has format 3; open it with a newer Botyard");
}
