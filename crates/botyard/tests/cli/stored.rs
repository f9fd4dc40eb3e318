//! What an earlier release stored still opens whole, and its seeds still give the same matches.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::process::Stdio;

use flate2::read::GzDecoder;
use serde_json::{Value, json};

use crate::yard::{Running, Yard, assert_contains, repository};

fn stored(name: &str) -> PathBuf {
    repository().join("crates/botyard/tests/stored/format-1").join(name)
}

/// The lines of a stored file whose `field` starts with the name of this game.
fn lines_about(game: &str, file: &str, field: &str) -> Vec<Value> {
    let text = fs::read_to_string(stored(file)).unwrap();
    let lines = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let found: Vec<_> =
        lines.filter(|line| line[field].as_str().unwrap().starts_with(game)).collect();
    assert!(!found.is_empty(), "{file} has nothing about {game}");
    found
}

fn assert_replays_open_whole(game: &str) {
    let yard = Yard::new();
    for result in lines_about(game, "replays/results.jsonl", "game") {
        let name = result["replay"].as_str().unwrap();
        let replay = stored("replays").join(name);
        fs::copy(&replay, yard.path(name)).unwrap();
        assert_eq!(yard.json(&format!("verify {name}")), result);

        let text = yard.run(&format!("transcript {name} --seat 0")).succeeded().stdout;
        let json = yard.run(&format!("transcript {name} --seat 0 --json")).succeeded().stdout;
        let printed = text + &json;
        let packed = File::open(replay.with_extension("transcript.gz")).unwrap();
        let expected = std::io::read_to_string(GzDecoder::new(packed)).unwrap();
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
    let yard = Yard::new();
    for expected in lines_about(game, "digests.jsonl", "play") {
        let arguments = expected["play"].as_str().unwrap();
        let result = yard.json(&format!("play {arguments}"));
        let players = result["players"].as_array().unwrap();
        let scores: Vec<_> = players.iter().map(|player| &player["score"]).collect();
        let played = json!({
            "play": arguments,
            "steps": result["steps"],
            "scores": scores,
            "digest": result["digest"],
        });
        assert_eq!(played, expected);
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
    let yard = Yard::new();
    yard.write("data/botyard/aos/ada.jsonl", fs::read(stored("aos-process.jsonl")).unwrap());
    let mut command = yard.command("botyard aos ada --seed 1");
    command.stdin(Stdio::piped()).env("XDG_DATA_HOME", yard.path("data"));
    let mut prompt = Running::new(command);
    prompt.child.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
    let shown = prompt.finish().succeeded().stdout;
    assert!(shown.starts_with(expected), "{shown}");
    assert_contains(&shown, "balance 9999000\n");
    assert_contains(&shown, "A round starts: greedy, ada");
}
