//! In every game, the changes that the viewer is sent lead to just the frames that the rules give.

use std::path::Path;

use botyard_bots::Bot;
use botyard_core::live::MatchEvent;
use botyard_core::{Replay, Seed};
use botyard_referee::{MatchSpec, Registry, Replayer, RunContext};
use botyard_web::playback::{CHUNK, Playback};
use serde_json::{Value, from_value, json, to_value};

fn registry() -> Registry {
    Registry::new(botyard::games())
}

/// Carries out one change, as the viewer's `scene-changes.js` does.
fn apply(scene: &mut Value, change: &Value) {
    let pointer = format!("/{}", change[1].as_str().unwrap().replace('.', "/"));
    let part = scene.pointer_mut(&pointer).unwrap_or_else(|| panic!("there is no {pointer}"));
    match change[0].as_str().unwrap() {
        "set" => *part = change[2].clone(),
        "splice" => {
            let (_, _, index, removed, added): (String, String, usize, usize, Vec<Value>) =
                from_value(change.clone()).unwrap();
            part.as_array_mut().unwrap().splice(index..index + removed, added);
        }
        "shift" => {
            for (index, letter) in change[2].as_str().unwrap().bytes().enumerate() {
                for (column, place) in [9, 3, 1].into_iter().enumerate() {
                    let number = &mut part[index][column];
                    let difference = i64::from(letter - b'@') / place % 3 - 1;
                    *number = json!(number.as_i64().unwrap() + difference);
                }
            }
        }
        other => panic!("there is no change {other}"),
    }
}

fn unpack(frame: &mut Value, packed: Value) {
    let Value::Object(fields) = packed else { panic!("{packed} is no frame") };
    for (name, value) in fields {
        if name != "changes" {
            frame[name] = value;
            continue;
        }
        for change in value.as_array().unwrap() {
            apply(&mut frame["scene"], change);
        }
    }
}

fn whole_frame(replayer: &mut dyn Replayer) -> Value {
    let ranking = replayer.state().current_ranking();
    json!({"ranks": ranking.ranks(), "scores": ranking.scores, "scene": replayer.scene()})
}

fn assert_same_frames(replay: &Replay) {
    let game = registry().find(&replay.result.game).unwrap();
    let mut playback = Playback::of_replay(game, replay).unwrap();
    let mut replayer = game.referee.replayer(&replay.header(), None).unwrap().replayer;
    let mut inputs = replay.events().filter(|event| matches!(event, MatchEvent::Input(_)));
    let mut number = 0;
    for chunk in 0..playback.frame_count().div_ceil(CHUNK) {
        let mut frame = json!({});
        playback.each_frame(chunk, |packed| {
            unpack(&mut frame, to_value(packed).unwrap());
            assert_eq!(frame, whole_frame(&mut *replayer), "{game:?}, frame {number}");
            if let Some(MatchEvent::Input(json)) = inputs.next() {
                replayer.read_input(&json).unwrap();
                replayer.apply_input().unwrap();
            }
            number += 1;
        });
    }
    assert_eq!(number, replay.checks.len() + 1);
}

#[test]
fn the_changes_lead_to_every_frame_of_a_new_match() {
    for game in registry().games() {
        for players in game.info.players.clone().take(3) {
            let names = ["champion", "greedy", "random"].into_iter().cycle().take(players);
            let bots = names.map(|name| Bot::prepare(name, game).unwrap()).collect();
            let spec = MatchSpec::new(game, bots, Seed(players as u64));
            assert_same_frames(&botyard_referee::play(&spec, &RunContext::default()).unwrap());
        }
    }
}

/// These have crashes, refusals, an arena script and a round of a persistent arena.
#[test]
fn the_changes_lead_to_every_frame_of_a_stored_match() {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    let folders = ["replays", "stored/format-1/replays"].map(|name| tests.join(name));
    let entries = folders.iter().flat_map(|folder| folder.read_dir().unwrap());
    let mut paths = Vec::from_iter(entries.map(|entry| entry.unwrap().path()));
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "replay"));
    assert!(paths.len() > 20);
    for path in paths {
        assert_same_frames(&botyard_results::read_replay(&path).unwrap());
    }
}
