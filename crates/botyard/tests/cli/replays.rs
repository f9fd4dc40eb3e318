//! Replays that are whole verify, and all others are refused.

use std::io::Read;

use serde_json::{Value, json};

use crate::harness::{TestDir, joined_text};

/// A folder with `m.replay` in it, and the bytes of that file.
fn dir_with_replay() -> (TestDir, Vec<u8>) {
    let dir = TestDir::new();
    dir.json("play ants greedy idle --seed 4 --set rounds=50 --replay m.replay");
    let bytes = std::fs::read(dir.path("m.replay")).unwrap();
    (dir, bytes)
}

/// Writes `changed.replay`, which is the replay in `bytes` with a change to its JSON.
fn write_changed(dir: &TestDir, bytes: &[u8], change: impl FnOnce(&mut Value)) {
    let mut replay = serde_json::from_slice(&zstd::decode_all(bytes).unwrap()).unwrap();
    change(&mut replay);
    let json = serde_json::to_vec_pretty(&replay).unwrap();
    dir.write("changed.replay", zstd::encode_all(&json[..], 1).unwrap());
}

#[test]
fn another_tool_may_write_it_again_without_the_seats_notes() {
    let (dir, bytes) = dir_with_replay();
    write_changed(&dir, &bytes, |replay| {
        replay.as_object_mut().unwrap().remove("seats").unwrap();
        replay.sort_all_objects();
    });
    let original = dir.json("verify m.replay");
    assert_eq!(dir.json("verify changed.replay")["digest"], original["digest"].text());
}

#[test]
fn every_alteration_is_found() {
    let cases = [
        ("/inputs/9/1", json!("888"), "step 10 does not play out as it was recorded"),
        ("/inputs/9/1", json!("5"), "input 10 is illegal"),
        ("/inputs/9/1", json!(5), "input 10 is unreadable"),
        ("/inputs", json!([]), "input 1 is unreadable"),
        ("/map/0", json!(".".repeat(32)), "step 1 does not play out"),
        ("/settings/regrow", json!(19), "step 1 does not play out"),
        ("/settings/rounds", json!(1u64 << 40), "its settings"),
        ("/settings/timeout", json!("9s"), "checksum"),
        ("/result/seed", json!(5), "checksum"),
        ("/result/steps", json!(49), "does not end when or how"),
        ("/result/digest", json!("00"), "its digest"),
        ("/result/players/1/score", json!(99), "scores or ranks"),
        ("/result/ranked_by/1/by", json!("luck"), "criteria or tie-breaks"),
        ("/result/players/0/tie_break", json!({"by": "luck", "value": 1}), "or tie-breaks"),
        ("/result/players/0/name", json!("mallory"), "checksum"),
        ("/result/players/1/status", json!("crashed"), "checksum"),
    ];
    let (dir, bytes) = dir_with_replay();
    for (pointer, value, message) in cases {
        write_changed(&dir, &bytes, |replay| *replay.pointer_mut(pointer).unwrap() = value);
        dir.assert_fails("verify changed.replay", 1, message);
        dir.assert_fails("export changed.replay", 1, message);
    }
}

#[test]
fn a_file_that_is_no_whole_replay_is_refused() {
    let (dir, bytes) = dir_with_replay();
    let mut flipped = bytes.clone();
    *flipped.last_mut().unwrap() ^= 1;
    let bomb = zstd::encode_all(std::io::repeat(b' ').take(513 << 20), 1).unwrap();
    let cases = [
        (&bytes[..0], "f: the replay is cut off"),
        (&bytes[..bytes.len() / 2], "f: the replay is cut off"),
        (&bytes[..bytes.len() - 1], "f: the replay is cut off"),
        (&flipped, "f: the replay is damaged or was altered"),
        (b"{\"format\":1}", "f: not a replay"),
        (&bomb, "f: the replay is too large: the limit is 512 MiB"),
    ];
    for (contents, message) in cases {
        dir.write("f", contents);
        dir.assert_fails("verify f", 2, message);
    }
    write_changed(&dir, &bytes, |replay| replay["format"] = json!(99));
    dir.assert_fails("verify changed.replay", 2, "open it with a newer Botyard");
}

#[test]
#[ignore = "needs a gigabyte of memory"]
fn a_replay_in_which_64_bots_fill_their_logs_opens_with_all_of_them() {
    let chatty = "Handlers.add('Tick', function()
        print(('x'):rep(60000))
        Send({ Target = ao.id, Action = 'Tick' })
      end)";
    let dir = TestDir::new();
    dir.write("chatty.lua", chatty);
    let bots = "chatty.lua ".repeat(64);
    let result = dir.json(&format!("play ao-effect {bots} --set duration=25s --replay m.replay"));
    assert_eq!(dir.json("verify m.replay"), result);
    let log = joined_text(&dir.json_lines("transcript m.replay --seat 63"), "log");
    assert!(log.ends_with("[the log ends here: a match keeps 4 MiB]\n"));
}

#[test]
fn a_replay_that_could_not_be_saved_is_refused_before_the_match() {
    let line = "play ants 'run:sleep 60' --replay absent/m.replay";
    TestDir::new().assert_fails(line, 2, "there is no folder absent");
}

#[test]
#[cfg(target_os = "linux")]
fn a_command_that_takes_long_says_what_it_is_doing() {
    let (dir, bytes) = dir_with_replay();
    dir.start("mkfifo slow.replay").finish().succeeded();
    let commands = [
        ("verify slow.replay", None),
        ("export slow.replay", None),
        ("view slow.replay --no-open", Some("the viewer stays open")),
    ];
    for (arguments, last_line) in commands {
        let mut command = dir.start(&format!("botyard {arguments}"));
        command.wait_for("reading slow.replay");
        dir.write("slow.replay", &bytes);
        match last_line {
            Some(line) => drop(command.wait_for(line)),
            None => drop(command.finish().succeeded()),
        }
    }
}
