//! No command replaces a file of another kind than it writes.

use std::fs;

use crate::harness::TestDir;

const PLAY: &str = "play ants idle idle --set rounds=3";

fn assert_refused(dir: &TestDir, command: &str, file: &str, message: &str) {
    let before = fs::read(dir.path(file)).unwrap();
    dir.assert_fails(command, 2, message);
    assert!(fs::read(dir.path(file)).unwrap() == before, "{command} changed {file}");
}

#[test]
fn an_export_replaces_only_an_exported_page_or_an_empty_file() {
    let dir = TestDir::new();
    dir.json(&format!("{PLAY} --replay a.replay"));
    dir.json(&format!("{PLAY} --replay b.html"));
    assert_refused(&dir, "export a.replay -o b.html", "b.html", "would replace the replay");
    assert_refused(&dir, "export b.html", "b.html", "would replace the replay");
    dir.write("a.html", "<!DOCTYPE html><h1>My course</h1>");
    assert_refused(&dir, "export a.replay", "a.html", "the file of another kind");

    dir.write("page", "");
    dir.run("export a.replay -o page").succeeded();
    let first = dir.read("page");
    dir.run("export b.html -o page").succeeded();
    assert!(!first.is_empty() && dir.read("page") != first);
}

#[test]
fn a_replay_replaces_only_a_replay_or_an_empty_file() {
    let dir = TestDir::new();
    dir.write("bot.py", "print('my only copy')");
    assert_refused(&dir, &format!("{PLAY} --replay bot.py"), "bot.py", "of another kind");

    dir.write("m.replay", "");
    for seed in [1, 2] {
        dir.json(&format!("{PLAY} --seed {seed} --replay m.replay"));
        assert_eq!(dir.json("verify m.replay")["seed"], seed);
    }
}

#[test]
fn a_run_takes_no_folder_in_which_it_would_replace_a_file_that_is_not_its_own() {
    let tournament = "tournament ants idle random --games 1 --set rounds=3 --no-sandbox --out work";
    let host = "host ants idle --players 2 --matches 1 --listen 127.0.0.1:0 --out work";
    let cases = [
        (tournament, "work/report.html"),
        (tournament, "work/replays/match-000002.replay"),
        (host, "work/standings.csv"),
        (host, "work/match-0001.replay"),
    ];
    for (command, file) in cases {
        let dir = TestDir::new();
        dir.write(file, "mine");
        assert_refused(&dir, command, file, "this run would replace it");
    }
    let dir = TestDir::new();
    dir.write("work/notes.txt", "mine");
    dir.json(tournament);
    assert_eq!(dir.read("work/notes.txt"), "mine");
}

#[test]
fn a_tournaments_export_removes_no_page_that_botyard_has_not_made() {
    let dir = TestDir::new();
    dir.json("tournament ants idle random --games 1 --set rounds=3 --no-sandbox --out cup");
    dir.write("site/report.html", "<!DOCTYPE html><h1>My own report</h1>");
    assert_refused(&dir, "export cup -o site", "site/report.html", "it has other files in it");
}
