//! Every kind of bot at a host's tables, and what its owner gets to see.

use std::net::TcpStream;
use std::path::Path;

use super::setup::{PATIENT_HIVE, join, start_host, unpacked};
use crate::harness::{
    ClosedPort, TELLTALE_HIVE, TestDir, assert_contains, assert_flawless, assert_has_secrets,
    assert_no_secrets, assert_status, eventually, exchange, joined_text,
};

#[test]
fn each_kind_of_bot_plays_match_after_match_and_gets_its_replays() {
    let dir = TestDir::new();
    dir.write("folder/bot.toml", "name = 'Ada'\nrun = 'test_hive --bare'");
    let mut server = dir.start("test_player --reply '{\"type\":\"pass\"}' --style old");
    let url = format!("Url=http://{}/", server.address());
    let cases = [
        ("ants", "champion", "champion"),
        ("ants", "folder", "Ada"),
        ("ants", "run:test_hive", "bot-1"),
        ("empire", "greedy", "greedy"),
        ("empire", "'Ben=run:botyard bot empire greedy'", "Ben"),
        ("empire", "'Eve=stdio:botyard bot empire greedy --stdio'", "Eve"),
        ("empire", &url, "Url"),
    ];
    for (game, bot, name) in cases {
        let (host, address) = start_host(&dir, &format!("{game} idle --set rounds=1 --matches 2"));
        let joined = join(&dir, &address, bot).finish().json_lines();
        let hosted = host.finish().json_lines();
        assert_eq!(joined.len(), 2, "{bot}");
        for (joined, hosted) in joined.iter().zip(&hosted) {
            assert_eq!(joined["match"], hosted["match"]);
            assert_eq!(joined["seat"], 1);
            assert_eq!(joined["players"].column("name"), ["idle", name]);
            assert_eq!(joined["players"][1]["status"], "finished", "{joined}");
            let verified = dir.json(&format!("verify {}", joined["replay"]));
            assert_eq!(verified["digest"].text(), hosted["digest"].text());
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_long_lesson_opens_no_more_files_than_a_short_one() {
    for (game, bot) in [("ants", "run:test_hive"), ("empire", "'run:botyard bot empire greedy'")] {
        let dir = TestDir::new();
        let (_host, address) = start_host(&dir, &format!("{game} idle --set rounds=1"));
        let mut joined = join(&dir, &address, bot);
        let mut open_files_at = |number: u32| {
            joined.wait_for(&format!("match {number} starts"));
            std::fs::read_dir(format!("/proc/{}/fd", joined.child.id())).unwrap().count()
        };
        let (early, late) = (open_files_at(2), open_files_at(42));
        // One match has about ten open, which come and go.
        assert!(late < early + 20, "{game}: {early} at first, and then {late}");
    }
}

#[test]
fn a_joined_bot_plays_as_it_does_under_play_and_beside_one_that_registers() {
    let dir = TestDir::new();
    let terms = "--seed 7 --set rounds=30 --set start_ants=2";
    let (mut host, address) = start_host(&dir, &format!("ants --matches 1 {terms}"));
    let bot = "'run:test_hive --moves N,E --moves W,W'";
    let student = join(&dir, &address, bot);
    host.wait_for("waiting (1)");
    let _direct = dir.start(&format!("test_hive --discovery {address}"));
    let result = student.finish().json();
    assert_flawless(&result, 0);
    assert_flawless(&result, 1);
    let played = dir.json(&format!("play ants {bot} idle {terms}"));
    assert_eq!(result["digest"].text(), played["digest"].text());
}

#[test]
#[cfg(target_os = "linux")]
fn a_student_gets_her_own_log_and_no_secret_of_others_and_the_host_not_hers() {
    let dir = TestDir::new();
    dir.write("SECRETPATH/hive.sh", TELLTALE_HIVE);
    let flags = "--set rounds=5 --matches 1 --out class";
    let (host, address) = start_host(&dir, &format!("ants 'stdio:sh SECRETPATH/hive.sh' {flags}"));
    let output =
        join(&dir, &address, "'Ada=run:test_hive --fault die --rounds 5' --out own").finish();
    assert_contains(&output.stderr, "[Ada] thinking in round 2");
    assert_contains(&output.stderr, "out of ideas");
    assert_no_secrets(&format!("{output:?}"));
    assert_status(&output.json(), 1, "crashed", "in round 5: its program exited with status 1");
    assert_no_secrets(&unpacked(&dir, "own/match-0001.replay"));
    let transcript = dir.json_lines("transcript own/match-0001.replay --seat 1");
    assert_contains(&joined_text(&transcript, "wire"), "content-length");
    assert_contains(&joined_text(&transcript, "log"), "thinking in round 2");

    host.finish().succeeded();
    let whole = unpacked(&dir, "class/match-0001.replay");
    assert_has_secrets(&whole, "LOG MOVE PATH");
    for own in ["thinking in round", "out of ideas", "test_hive"] {
        assert!(!whole.contains(own), "the host has `{own}`");
    }
}

#[test]
fn a_later_run_adds_to_the_folder_and_the_viewer_opens_it() {
    let dir = TestDir::new();
    for (seed, expected) in [(71, "own/match-0001.replay"), (72, "own/match-0002.replay")] {
        let (_host, address) = start_host(&dir, &format!("ants idle --set rounds=2 --seed {seed}"));
        let result = join(&dir, &address, "greedy --matches 1 --out own").finish().json();
        assert_eq!(result["match"], 1);
        assert_eq!(Path::new(result["replay"].text()), Path::new(expected));
    }
    let mut viewer = dir.start("botyard view own --no-open");
    let stream = TcpStream::connect(viewer.address()).unwrap();
    let header = exchange(stream, "GET /matches/2/header HTTP/1.0\r\n\r\n");
    assert_contains(&header, r#""seed":"72""#);
}

#[test]
#[cfg(target_os = "linux")]
fn an_edit_plays_in_the_next_match_and_a_broken_build_takes_no_seat() {
    let dir = TestDir::new();
    dir.write("bot/bot.toml", "run = 'sh hive.sh'\nbuild = 'sh -n hive.sh'\nprotocol = 'stdio'");
    let patient = PATIENT_HIVE.replace("-e go", "-e ../go");
    dir.write("bot/hive.sh", &patient);
    let (host, address) = start_host(&dir, "ants idle --set rounds=1 --matches 2");
    let mut student = join(&dir, &address, "bot");
    student.wait_for("[bot] asked");
    // The running shell keeps the file that it has opened.
    dir.remove("bot/hive.sh");
    dir.write("bot/hive.sh", "while");
    dir.write("go", "");
    student.wait_for("the build of bot failed");
    student.wait_for("takes no seat until");
    dir.write("bot/hive.sh", patient.replace("asked", "edited"));
    student.wait_for("[bot] edited");
    for result in host.finish().json_lines() {
        assert_flawless(&result, 1);
    }
    assert_eq!(student.finish().json_lines().len(), 2);
}

#[test]
#[cfg(target_os = "linux")]
fn a_bot_that_cannot_start_takes_no_seat() {
    let dir = TestDir::new();
    let (host, address) = start_host(&dir, "ants idle --matches 1 --set rounds=1");
    dir.assert_fails(
        &format!("join {address} run:false"),
        1,
        "the bot cannot start: `false` exited",
    );
    dir.assert_fails(&format!("join {address} gredy"), 2, "unknown bot `gredy`");
    join(&dir, &address, "greedy").finish().succeeded();
    assert_eq!(host.finish().json()["players"].column("name"), ["idle", "greedy"]);

    let (_host, address) = start_host(&dir, "empire idle");
    let closed = ClosedPort::new();
    let arguments = format!("join {address} http://{}/", closed.address);
    dir.assert_fails(&arguments, 1, "the bot cannot start: cannot connect to");
}

#[test]
#[cfg(target_os = "linux")]
fn a_bot_that_ends_while_it_waits_is_started_again_without_a_loss() {
    let dir = TestDir::new();
    // Its first start ends when the test says so.
    let first = "[ -e end ] || { until [ -e end ]; do sleep 0.02; done; exit; }";
    dir.write("hive.sh", format!("echo $$ > pid\n{first}\n{PATIENT_HIVE}"));
    let (mut host, address) = start_host(&dir, "ants --set rounds=1 --matches 1");
    let mut ada = join(&dir, &address, "'Ada=stdio:sh hive.sh'");
    host.wait_for("waiting (1)");
    let process = format!("/proc/{}", dir.read("pid").trim());
    dir.write("go", "");
    dir.write("end", "");
    eventually("the bot has ended", || !std::fs::exists(&process).unwrap());
    let _ben = join(&dir, &address, "Ben=idle");
    ada.wait_for("the bot has left the queue, without a loss");
    let result = host.finish().json();
    assert_flawless(&result, 0);
    assert_flawless(&result, 1);
}
