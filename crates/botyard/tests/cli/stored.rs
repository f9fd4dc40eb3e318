//! What an earlier release stored still opens whole, and its seeds still give the same matches.

use std::fs::{self, File};
use std::path::PathBuf;

use flate2::read::GzDecoder;
use serde_json::{Value, json};

use crate::harness::{Json, TestDir, assert_contains, repository};

fn stored(name: &str) -> PathBuf {
    repository().join("crates/botyard/tests/stored/format-1").join(name)
}

/// The lines of a stored file whose `field` starts with the name of this game.
fn lines_about(game: &str, file: &str, field: &str) -> Vec<Json> {
    let text = fs::read_to_string(stored(file)).unwrap();
    let lines = text.lines().map(Json::parse);
    let found: Vec<_> = lines.filter(|line| line[field].text().starts_with(game)).collect();
    assert!(!found.is_empty(), "{file} has nothing about {game}");
    found
}

/// A result without the fields that were added after the release, which it must have.
fn without_what_decided(result: Json) -> Value {
    let mut result = json!(result);
    result.as_object_mut().unwrap().remove("ranked_by").unwrap();
    for player in result["players"].as_array_mut().unwrap() {
        player.as_object_mut().unwrap().remove("tie_break").unwrap();
    }
    result
}

fn assert_replays_open_whole(game: &str) {
    let dir = TestDir::new();
    for result in lines_about(game, "replays/results.jsonl", "game") {
        let name = result["replay"].text();
        let replay = stored("replays").join(name);
        fs::copy(&replay, dir.path(name)).unwrap();
        assert_eq!(result, without_what_decided(dir.json(&format!("verify {name}"))));

        let text = dir.stdout(&format!("transcript {name} --seat 0"));
        let json = dir.stdout(&format!("transcript {name} --seat 0 --json"));
        let printed = text + &json;
        let packed = File::open(replay.with_extension("transcript.gz")).unwrap();
        let expected = std::io::read_to_string(GzDecoder::new(packed)).unwrap();
        // Line by line first, for a message that is short enough to read.
        for (line, expected_line) in printed.lines().zip(expected.lines()) {
            assert_eq!(line, expected_line, "{name}");
        }
        assert_eq!(printed, expected, "{name}");
    }
}

#[test]
fn ants_replays_with_faults_keep_their_results_and_transcripts() {
    assert_replays_open_whole("ants");
}

#[test]
fn empire_replays_with_faults_keep_their_results_and_transcripts() {
    assert_replays_open_whole("empire");
}

#[test]
fn ao_effect_replays_with_faults_keep_their_results_and_transcripts() {
    assert_replays_open_whole("ao-effect");
}

fn assert_seeds_give_the_same_matches(game: &str) {
    let dir = TestDir::new();
    for expected in lines_about(game, "digests.jsonl", "play") {
        let arguments = expected["play"].text();
        let result = dir.json(&format!("play {arguments}"));
        let played = json!({
            "play": arguments,
            "steps": result["steps"],
            "scores": result["players"].column("score"),
            "digest": result["digest"],
        });
        assert_eq!(expected, played);
    }
}

#[test]
fn the_same_seeds_give_the_same_ants_matches() {
    assert_seeds_give_the_same_matches("ants");
}

#[test]
fn the_same_seeds_give_the_same_empire_matches() {
    assert_seeds_give_the_same_matches("empire");
}

#[test]
fn the_same_seeds_give_the_same_ao_effect_matches() {
    assert_seeds_give_the_same_matches("ao-effect");
}

#[test]
fn an_aos_process_keeps_its_id_globals_handler_loaded_files_inbox_and_balance() {
    let typed = "\
        ao.id
        Lucky
        Notes.colour, Notes.list
        Greet('Ada')
        #Inbox
        Send({ Target = ao.id, Action = 'Ping' })
        print('balance', Send({ Target = Game, Action = 'Balance' }).receive().Balance)
        .wait 125s";
    let expected = "\
        lTzEFLNZJa73TKIvG3UJLNeRsao0lcPhG8hrh-6xsA8\n\
        866600\n\
        grün { 1, 2.5, true }\n\
        szia Ada\n\
        6\n\
        Message added to outbox\n\
        pong 2\n";
    let dir = TestDir::new();
    dir.write("data/botyard/aos/ada.jsonl", fs::read(stored("aos-process.jsonl")).unwrap());
    let mut prompt = dir.start_interactive("botyard aos ada --seed 1");
    prompt.type_in(typed).unwrap();
    prompt.close_stdin();
    let shown = prompt.finish().succeeded().stdout;
    assert!(shown.starts_with(expected), "{shown}");
    assert_contains(&shown, "balance 9999000\n");
    assert_contains(&shown, "A round starts: greedy, ada");
}
