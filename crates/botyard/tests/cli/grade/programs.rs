//! Submissions that need a toolchain, the sandbox or a fleet.

use std::collections::BTreeSet;

use rustix::process::Signal;

use super::class::{grade, manifest, quick, student};
use crate::harness::{
    BOTYARD, Json, NO_HURRY, NatsServer, SHARED_CLASS_PROBLEMS, TestDir, assert_contains, digests,
    eventually, python_hive, run_to_end, shared,
};

#[test]
fn a_missing_toolchain_leaves_its_student_pending_and_grades_the_others() {
    let dir = TestDir::new();
    dir.write("class/ada/bot.toml", format!("run = \"'{BOTYARD}' bot ants greedy\""));
    dir.write("class/ben/bot.toml", "run = 'node main.js'");
    dir.write("class/ben/main.js", "");
    let run = || {
        let mut command =
            dir.command(&format!("'{BOTYARD}' {}", quick("class --against idle --json")));
        command.env("PATH", dir.path("bin"));
        run_to_end(command)
    };
    let output = run();
    assert_eq!(output.code, Some(1));
    assert_eq!(Json::parse(&output.stdout)["students"].column("status"), ["graded", "pending"]);
    assert_contains(
        &dir.read("out/grades.csv"),
        "ben,,pending,,,,,\"not graded yet: `node` is not",
    );
    assert_contains(&dir.read("out/feedback/ben.html"), "no fault of yours");

    dir.write_executable("bin/node", &format!("#!/bin/sh\nexec '{BOTYARD}' bot ants greedy"));
    assert_eq!(run().json()["students"].column("status"), ["graded", "graded"]);
}

#[test]
fn a_failed_build_is_on_the_page_and_is_tried_again_only_on_request() {
    let dir = TestDir::new();
    let build = format!("build = \"sh -c 'cat \\\"{}\\\"'\"", dir.path("library").display());
    dir.write("ada/bot.toml", manifest("greedy", "") + &build);
    assert_eq!(grade(&dir, "ada")["students"][0]["status"], "cannot-play");
    assert_contains(&dir.read("out/feedback/ada.html"), "library");
    dir.write("library", "<built>");
    assert_eq!(grade(&dir, "ada")["students"][0]["status"], "cannot-play");
    assert_eq!(grade(&dir, "ada --recheck")["students"][0]["status"], "graded");
    assert_contains(&dir.read("out/feedback/ada.html"), "&lt;built&gt;");
}

#[test]
fn the_checks_that_were_done_before_ctrl_c_are_not_done_again() {
    let dir = TestDir::new();
    let start = format!("echo >> '{}'; exec botyard bot ants idle", dir.path("starts").display());
    let wait =
        format!("touch '{0}'; [ -e '{0}.go' ] || sleep 600; exit 1", dir.path("ben").display());
    for (student, script) in [("ada", start), ("ben", wait)] {
        dir.write(&format!("class/{student}/bot.toml"), "run = 'sh hive.sh'");
        dir.write(&format!("class/{student}/hive.sh"), script);
    }
    let running = dir.start(&format!("botyard {}", quick("class --against idle --jobs 1")));
    eventually("the second check has begun", || dir.path("ben").exists());
    running.signal(Signal::INT);
    running.finish().assert_failed(130, "the same command goes on");

    let starts_in_the_check = dir.read("starts").len();
    dir.write("ben.go", "");
    let grades = dir.json(&quick("class"));
    assert_eq!(grades["students"].column("status"), ["graded", "cannot-play"]);
    assert_eq!(dir.read("starts").len(), starts_in_the_check + 2);
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn by_default_no_submission_can_read_another() {
    let dir = TestDir::new();
    let other = dir.path("class/ben.py");
    dir.write("class/ada.py", python_hive(&format!("open({:?})", other.display())));
    dir.write("class/ben.py", python_hive(""));
    let flags = format!("--against idle --games 1 --max-games 1 --set rounds=5 {NO_HURRY}");
    let grades = dir.json(&format!("grade ants class {flags} --out out"));
    assert_contains(student(&grades, "ada")["problem"].text(), "FileNotFoundError");
    assert_eq!(student(&grades, "ben")["status"], "graded");
}

#[test]
#[ignore = "needs Node"]
fn a_crash_is_named_by_its_error_above_a_long_stack_trace() {
    let dir = TestDir::new();
    let hive = "let round = 0;
        const deep = (left) => (left ? deep(left - 1) + 1 : null.ants);
        require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
          if (++round > 40) deep(20);
          console.log(JSON.stringify((JSON.parse(line).ants ?? []).map(() => 'N')));
        });";
    dir.write("ada.js", hive);
    grade(&dir, "ada.js");
    assert_contains(&dir.read("out/grades.csv"), "TypeError: Cannot read properties of null");
}

#[test]
#[ignore = "needs NATS, bubblewrap and Python"]
fn a_fleet_gives_the_same_grades() {
    let dir = TestDir::new();
    let nats = NatsServer::start("");
    let _worker = nats.worker();
    dir.run("new ants class/ada --lang python").succeeded();
    dir.write("class/ben_2_501_main.py", python_hive("import plan"));
    dir.write("class/ben_2_502_plan.py", "");
    let grade =
        format!("grade ants class --games 1 --max-games 1 --seed 5 --set rounds=30 {NO_HURRY}");
    let remote = dir.json(&format!("{grade} --out remote --nats {}", nats.url));
    assert_eq!(remote["students"].column("status"), ["graded", "graded"]);
    assert_eq!(remote, dir.json(&format!("{grade} --out local")));
    let played = |folder| BTreeSet::from_iter(digests(&dir, folder).into_values());
    assert_eq!(played("remote"), played("local"));
    nats.assert_empty();
}

#[test]
#[ignore = "needs ../shared, bubblewrap, Python, pip with an index, Node and a JDK"]
fn shared_class_is_graded_and_each_problem_is_on_its_students_page() {
    let dir = TestDir::new();
    let flags = "--against random --games 1 --max-games 1 --set rounds=150 --seed 1";
    let mut command = dir.command(&format!("botyard grade ants {flags} --out out --json"));
    command.arg(shared("cases/class"));
    let grades = run_to_end(command).json();
    assert_eq!(grades["students"].items().len(), 25);
    for row in grades["students"].items() {
        let name = row["name"].text();
        match SHARED_CLASS_PROBLEMS.iter().find(|(student, _)| *student == name) {
            Some((_, problem)) => {
                assert_contains(row["problem"].text(), problem);
                assert_contains(&dir.read(&format!("out/feedback/{name}.html")), problem);
            }
            None => assert!(row["problem"].is_null() && row["passed"] == ["random"], "{row}"),
        }
    }
    let kits = grades["students"].items().iter().filter(|row| row["starter_kit"] == true);
    assert_eq!(kits.count(), 6);
    assert_eq!(student(&grades, "Copy Cat")["same_as"].items().len(), 9);
}
