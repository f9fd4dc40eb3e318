//! Reading a tournament's folder and a transcript.

use std::collections::BTreeMap;
use std::fs;

use super::json::Json;
use super::test_dir::TestDir;

/// The whole lines of a tournament's `results.jsonl` so far. The tournament may still be running.
pub fn recorded_matches(dir: &TestDir, folder: &str) -> Vec<Json> {
    let text = fs::read_to_string(dir.path(folder).join("results.jsonl")).unwrap_or_default();
    let whole_lines = text.split_inclusive('\n').filter(|line| line.ends_with('\n'));
    whole_lines.map(Json::parse).collect()
}

/// The digest of each match of a tournament, by its number. Fails if a match is there twice.
#[track_caller]
pub fn digests(dir: &TestDir, folder: &str) -> BTreeMap<u64, String> {
    let mut digests = BTreeMap::new();
    for record in recorded_matches(dir, folder) {
        let earlier = digests.insert(record["match"].count(), record["digest"].text().to_owned());
        assert_eq!(earlier, None, "this match is there twice: {record}");
    }
    assert!(!digests.is_empty(), "{folder} holds no results");
    digests
}

/// One field of all the entries of a transcript, end to end. Fails if all are null or empty.
#[track_caller]
pub fn joined_text(entries: &[Json], field: &str) -> String {
    let values = entries.iter().map(|entry| &entry[field]);
    let text: String = values.filter(|value| !value.is_null()).map(Json::text).collect();
    assert!(!text.is_empty(), "no entry has any `{field}`");
    text
}
