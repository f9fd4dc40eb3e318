//! Later runs in the same folder.

use std::collections::BTreeSet;

use serde_json::json;

use super::class::{grade, manifest, names, pages, quick, student};
use crate::harness::{
    NO_HURRY, TestDir, assert_contains, eventually, recorded_matches, repository,
};

fn class_of_two() -> TestDir {
    let dir = TestDir::new();
    dir.write("class/ada/bot.toml", manifest("greedy", ""));
    dir.write("class/ben/bot.toml", manifest("idle", ""));
    dir
}

fn count_matches(dir: &TestDir) -> usize {
    recorded_matches(dir, "out").len()
}

#[test]
fn a_second_run_plays_and_writes_only_what_is_new_or_changed() {
    let dir = class_of_two();
    let first = grade(&dir, "class --pass 60");
    // Each page that is written has a new nonce.
    let page = dir.read("out/feedback/ada.html");
    assert_eq!(dir.json(&quick("class")), first);
    assert_eq!(count_matches(&dir), 4);

    dir.write("class/ben/bot.toml", manifest("greedy", "mended"));
    let second = grade(&dir, "class");
    assert_eq!(student(&first, "ben")["passed"], json!([]));
    assert_eq!(student(&second, "ben")["passed"], ["idle"]);
    assert_eq!(count_matches(&dir), 6);
    assert!(dir.read("out/feedback/ada.html") == page);
}

#[test]
fn a_late_submission_by_itself_keeps_the_others_even_if_their_files_are_gone() {
    let dir = class_of_two();
    dir.write("students.csv", "name\nAda King\nBen Ray\nCy Wu\n");
    let first = grade(&dir, "class --roster students.csv");
    std::fs::remove_dir_all(dir.path("class")).unwrap();
    dir.write("Cy Wu/bot.toml", manifest("greedy", "late"));
    dir.write("ray_ben/bot.toml", manifest("greedy", "mended"));
    let second = grade(&dir, "'Cy Wu' ray_ben");
    assert_eq!(student(&second, "Ada King"), student(&first, "Ada King"));
    assert_eq!(second["students"].column("status"), ["graded"; 3]);
    assert_eq!(student(&second, "Ben Ray")["submission"], "ray_ben");
    assert_eq!(pages(&dir), ["Ada King.html", "Ben Ray.html", "Cy Wu.html"]);
}

#[test]
fn a_correction_stays_when_the_class_is_named_again_until_the_first_is_named_alone() {
    let dir = class_of_two();
    grade(&dir, "class");
    dir.write("mail/ben/bot.toml", manifest("greedy", "mended"));
    let corrected = grade(&dir, "mail/ben");
    for arguments in ["class", "class/ada class/ben mail/ben", ""] {
        assert_eq!(grade(&dir, arguments), corrected, "{arguments}");
    }
    assert_contains(&dir.run(&quick("class")).stderr, "ben, which a later one has replaced");
    assert_eq!(student(&grade(&dir, "class/ben"), "ben")["submission"], "class/ben");
}

#[test]
fn a_correction_by_mail_keeps_the_platforms_id_with_no_roster_and_with_a_later_one() {
    let dir = TestDir::new();
    dir.write("class/kingada_12_501_bot.toml", manifest("idle", ""));
    dir.write("class/wucy_13_502_bot.toml", manifest("idle", ""));
    dir.write("mail/bot.toml", manifest("greedy", ""));
    dir.write("students.csv", "name\nAda King\n");
    grade(&dir, "class");
    for arguments in ["'Ada King=mail'", "class --roster students.csv"] {
        let students = &grade(&dir, arguments)["students"];
        assert_eq!(students[0]["submission"], "mail");
        assert_eq!(students.column("id"), ["12", "13"]);
    }
}

#[test]
fn without_takes_one_row_and_is_remembered() {
    let dir = TestDir::new();
    dir.write("students.csv", "name\nAda King\nBen\n");
    for folder in ["Ada King", "Ada King (1)", "Ben"] {
        dir.write(&format!("class/{folder}/bot.toml"), manifest("idle", folder));
    }
    assert_eq!(
        names(&grade(&dir, "class --roster students.csv")),
        ["Ada King", "Ada King-2", "Ben"]
    );
    dir.assert_fails(&quick("--without Cy"), 2, "no row and no submission is called `Cy`");
    let flags = "--without 'Ada King' --without ./class/Ben";
    let grades = grade(&dir, flags);
    assert_contains(student(&grades, "Ada King")["submission"].text(), "Ada King (1)");
    assert_eq!(student(&grades, "Ben")["problem"], "left out with --without");
    assert_eq!(grade(&dir, &format!("class {flags}")), grades);
    assert_eq!(grade(&dir, "class"), grades);
    assert_eq!(student(&grade(&dir, "class/Ben"), "Ben")["status"], "graded");
}

#[test]
fn the_most_maps_stay_as_they_were_chosen() {
    let dir = TestDir::new();
    let most = |flags: &str| {
        let command = format!("grade ants idle --against idle --set rounds=1 --out out {flags}");
        dir.json(&command)["max_games"].count()
    };
    assert_eq!([most("--games 1"), most("--games 2")], [16, 32]);
    assert_eq!([most("--max-games 4"), most("--games 3"), most("--games 6")], [4, 4, 6]);
}

#[test]
fn a_new_opponent_adds_its_matches_and_needs_everyones_files() {
    let dir = class_of_two();
    grade(&dir, "class");
    let output = dir.run(&quick("class/ada --against idle --against random"));
    assert_eq!(output.code, Some(1));
    assert_contains(&output.stdout, "ben: not graded yet: it needs a check or more matches");
    assert_eq!(dir.json(&quick("class"))["against"], ["idle", "random"]);
    assert_eq!(count_matches(&dir), 8);
}

#[test]
fn other_terms_and_other_kinds_of_folder_are_refused() {
    let dir = class_of_two();
    grade(&dir, "class");
    dir.assert_fails(&quick("class --seed 2"), 2, "`seed` was 1, and is now 2");
    dir.assert_fails(&quick("class --set max_ants=9"), 2, "`max_ants` was 15, and is now 9");
    dir.assert_fails("tournament ants idle random --out out", 2, "have no tournament.json");
    dir.assert_fails("view out", 2, "open its overview.html");
    dir.run("tournament ants idle random --games 1 --out cup").succeeded();
    dir.assert_fails("grade ants idle --out cup", 2, "have no grading.json");
    dir.write("mine/grades.csv", "mine");
    dir.assert_fails("grade ants idle --out mine", 2, "this run would replace it");
}

#[test]
fn what_the_teacher_has_written_in_the_folder_is_never_lost() {
    let dir = class_of_two();
    grade(&dir, "class");
    dir.write("out/grades.csv", "ada,A+");
    dir.write("out/feedback/letter.html", "Dear class");
    assert_eq!(names(&grade(&dir, "class --without ben")), ["ada"]);
    grade(&dir, "class/ada");
    assert_eq!(dir.read("out/grades-edited.csv"), "ada,A+");
    assert!(!dir.path("out/grades-edited-2.csv").exists());
    assert_eq!(pages(&dir), ["ada.html", "letter.html"]);
}

#[test]
fn a_stored_folder_of_format_1_opens_with_its_grades_and_its_matches() {
    let dir = TestDir::new();
    let stored = repository().join("crates/botyard/tests/stored/grading-format-1");
    for file in [
        "grading.json",
        "results.jsonl",
        "replays/match-000001.replay",
        "replays/match-000002.replay",
    ] {
        dir.write(&format!("out/{file}"), std::fs::read(stored.join(file)).unwrap());
    }
    let grades = dir.json(&quick(""));
    assert_eq!(names(&grades), ["Ada King", "Bo Li", "Cy Fox", "Di Wu"]);
    assert_eq!(
        grades["students"].column("status"),
        ["graded", "cannot-play", "missing", "missing"]
    );
    assert_eq!(student(&grades, "Ada King")["percent"]["idle"], 100.0);
    assert_eq!(student(&grades, "Cy Fox")["problem"], "left out with --without");
    assert_contains(&dir.read("out/feedback/Ada King.html"), "The best win");
}

#[test]
fn a_run_that_was_killed_goes_on_with_the_same_maps() {
    let dir = TestDir::new();
    dir.write("ada/bot.toml", manifest("greedy", ""));
    let flags = "--against idle --games 10 --set rounds=200 --jobs 1 --no-sandbox --out out";
    let command = format!("grade ants ada {flags} {NO_HURRY}");
    let running = dir.start(&format!("botyard {command}"));
    eventually("a match has been played", || count_matches(&dir) > 0);
    drop(running);
    assert_eq!(dir.json(&command)["students"][0]["passed"], ["idle"]);
    assert_eq!(count_matches(&dir), 20);
    let seeds = recorded_matches(&dir, "out").into_iter().map(|record| record["seed"].count());
    assert_eq!(BTreeSet::from_iter(seeds).len(), 10);
}
