//! What platforms and teachers hand over, and whose it is.

use super::class::{grade, manifest, names, pages, quick, student};
use crate::harness::{TestDir, assert_contains, run_to_end, zip};

const LUA_BOT: &str = "Handlers.add('Tick', function() end)";

fn zipped(level: &str, comment: &str) -> Vec<u8> {
    zip(&[("hive/bot.toml", manifest(level, comment))])
}

#[test]
fn moodles_one_archive_is_taken_as_it_is() {
    let dir = TestDir::new();
    let text = |text: String| text.into_bytes();
    let download = zip(&[
        ("Zoe\u{308} Ray_11_assignsubmission_file/hive.zip", zipped("greedy", "")),
        ("Zoe\u{308} Ray_11_assignsubmission_onlinetext/onlinetext.html", b"Hello".into()),
        ("Li Wei_12_assignsubmission_file/bot.toml", text(manifest("greedy", "one"))),
        ("Li Wei_13_assignsubmission_file_/report.pdf", b"%PDF".into()),
        ("Max_14_assignsubmission_file/broken.zip", b"PK".into()),
    ]);
    dir.write("course.zip", download);
    let grades = grade(&dir, "course.zip");
    assert_eq!(names(&grades), ["Li Wei (12)", "Li Wei (13)", "Max", "Zoë Ray"]);
    assert_eq!(grades["students"].column("id"), ["12", "13", "14", "11"]);
    assert_eq!(student(&grades, "Zoë Ray")["passed"], ["idle"]);
    assert_contains(student(&grades, "Li Wei (13)")["problem"].text(), "only report.pdf");
    assert_contains(student(&grades, "Max")["problem"].text(), "not a zip file");
    assert_eq!(pages(&dir), ["Li Wei (12).html", "Li Wei (13).html", "Max.html", "Zoë Ray.html"]);
}

#[test]
fn the_files_that_canvas_has_renamed_play_together_under_their_own_names() {
    let dir = TestDir::new();
    dir.write("submissions/rayzoe_LATE_11_501_main.lua", "require('plan')");
    dir.write("submissions/rayzoe_LATE_11_502_plan-1.lua", LUA_BOT);
    dir.write("submissions/kingada_12_503_bot.zip", zip(&[("bot.lua", LUA_BOT)]));
    dir.write("submissions/kingada_12_504_screenshot.png", "");
    dir.write("submissions/weili_13_text.html", "");
    dir.write("submissions/Thumbs.db", "");
    dir.write("submissions/notes.txt", "");
    let flags = "--against idle --games 1 --max-games 1 --set wait=1s --set duration=2s";
    let grades = dir.json(&format!("grade ao-effect submissions {flags} --no-sandbox --out out"));
    assert_eq!(names(&grades), ["kingada", "rayzoe", "weili"]);
    assert_eq!(grades["students"].column("status"), ["graded", "graded", "cannot-play"]);
    assert_eq!(grades["students"].column("late"), [false, true, false]);
}

#[test]
fn github_classrooms_repositories_go_by_their_logins() {
    let dir = TestDir::new();
    for login in ["octo-cat", "octo-dog"] {
        dir.write(&format!("hw-1-submissions/hw-1-{login}/bot.toml"), manifest("idle", ""));
    }
    dir.write("hw-1-octo-cat/bot.toml", manifest("greedy", "late"));
    assert_eq!(grade(&dir, "hw-1-submissions")["students"].column("id"), ["octo-cat", "octo-dog"]);
    let late = grade(&dir, "hw-1-octo-cat");
    assert_eq!(late["students"].column("id"), ["octo-cat", "octo-dog"]);
    assert_eq!(student(&late, "octo-cat")["submission"], "hw-1-octo-cat");

    let dir = TestDir::new();
    for login in ["ada", "ben-b"] {
        dir.write(&format!("hw-1-{login}/bot.toml"), manifest("idle", ""));
        dir.write(&format!("hw-1-{login}/.git/HEAD"), "");
    }
    assert_eq!(names(&grade(&dir, "hw-1-ada hw-1-ben-b")), ["ada", "ben-b"]);
}

#[test]
fn a_teachers_own_folder_is_a_class_and_a_students_two_versions_are_not() {
    let dir = TestDir::new();
    dir.write("class/Ada.zip", zipped("idle", ""));
    dir.write("class/Ben/v1/bot.toml", manifest("idle", "1"));
    dir.write("class/Ben/v2/bot.toml", manifest("idle", "2"));
    dir.write("class/Cy.pdf", "");
    dir.write("class/marks.xlsx", "");
    let grades = grade(&dir, "class");
    assert_eq!(names(&grades), ["Ada", "Ben", "Cy"]);
    assert_contains(student(&grades, "Ben")["problem"].text(), "more than one file could start");
    assert_eq!(grade(&dir, "class/Ada.zip class/Ben class/Cy.pdf class/marks.xlsx"), grades);
    assert_eq!(grade(&dir, "class/Ben"), grades);
}

#[test]
fn a_roster_tells_a_groups_folder_from_a_students() {
    let dir = TestDir::new();
    dir.write("students.csv", "name\nAda King\nBo Li\nCy Fox\n");
    for path in ["Mon/Ada King.zip", "Mon/Bo Li.zip", "Tue/Cy Fox/one.zip", "Tue/Cy Fox/two.zip"] {
        dir.write(&format!("class/{path}"), zipped("idle", path));
    }
    let grades = grade(&dir, "class --roster students.csv");
    assert_eq!(names(&grades), ["Ada King", "Bo Li", "Cy Fox", "Cy Fox-2"]);

    dir.write("hw_bo_li/bo_li.lua", "");
    dir.write("hw_bo_li/plan.lua", "");
    let late = grade(&dir, "hw_bo_li");
    assert_eq!(names(&late), names(&grades));
    assert_eq!(student(&late, "Bo Li")["submission"], "hw_bo_li");
}

#[test]
fn folders_that_only_the_run_flag_can_start_are_a_class_too() {
    let dir = TestDir::new();
    for student in ["ada", "bo"] {
        dir.write(&format!("class/{student}/plan.txt"), student);
    }
    assert_eq!(names(&grade(&dir, "class --run 'test_hive plan.txt'")), ["ada", "bo"]);
}

#[test]
fn a_path_in_the_grades_names_that_students_files_within_the_download() {
    let dir = TestDir::new();
    let files = [
        ("ada_1_501_main.lua", "require('plan')"),
        ("ada_1_502_plan.lua", LUA_BOT),
        ("bo_2_503_main.lua", LUA_BOT),
    ];
    dir.write("course.zip", zip(&files));
    let flags = "--against idle --games 1 --max-games 1 --set wait=1s --set duration=2s";
    let appeal = format!("grade ao-effect course.zip/ada_1_501_main.lua {flags} --out out");
    assert_eq!(dir.json(&appeal)["students"].column("status"), ["graded"]);
}

#[test]
fn files_of_one_name_go_by_their_folders() {
    let dir = TestDir::new();
    dir.write("Ada/homework.zip", zipped("idle", ""));
    dir.write("Ben/homework.zip", zipped("idle", ""));
    assert_eq!(names(&grade(&dir, "Ada/homework.zip Ben/homework.zip")), ["Ada", "Ben"]);
}

#[test]
fn a_student_grades_the_folder_that_she_is_in() {
    let dir = TestDir::new();
    dir.write("my-hive/bot.toml", manifest("greedy", ""));
    let arguments = quick(". --against idle --json");
    for is_new in [true, false] {
        let mut command = dir.command(&format!("botyard {arguments}"));
        command.current_dir(dir.path("my-hive"));
        let output = run_to_end(command);
        assert_eq!(output.stderr.contains("playing"), is_new, "{output:?}");
        assert_eq!(names(&output.json()), ["my-hive"]);
    }
}

#[test]
fn two_submissions_of_one_student_are_both_graded_unless_they_are_the_same() {
    let dir = TestDir::new();
    dir.write("class/Ada_1_assignsubmission_file/first.zip", zipped("idle", ""));
    dir.write("class/Ada_1_assignsubmission_file/second.zip", zipped("greedy", ""));
    dir.write("class/Ben_2_assignsubmission_file.zip", zipped("idle", ""));
    dir.write("class/Ben_2_assignsubmission_file (1).zip", zipped("idle", ""));
    let output = dir.run(&quick("class --against idle --seed 1 --json"));
    assert_contains(&output.stderr, "Ada has 2 different submissions");
    let grades = output.json();
    assert_eq!(names(&grades), ["Ada", "Ada-2", "Ben"]);
    assert_contains(student(&grades, "Ada")["other_submissions"][0].text(), "second.zip");

    let grades = grade(&dir, "class --without first.zip");
    assert_contains(student(&grades, "Ada")["submission"].text(), "second.zip");
    assert_eq!(pages(&dir), ["Ada.html", "Ben.html"]);
}

#[test]
fn a_download_that_is_cut_off_is_an_error_and_no_students_failure() {
    let dir = TestDir::new();
    dir.write("course.zip", &zipped("idle", "")[..40]);
    dir.assert_fails(&quick("course.zip"), 2, "course.zip: this is not a zip file, or it is cut");
    dir.assert_fails(&quick("missing.zip"), 2, "unknown bot `missing.zip`");
    assert!(!dir.path("out").exists());
}

#[test]
fn the_same_code_and_the_starter_kits_are_pointed_out() {
    let dir = TestDir::new();
    for kit in ["class/ada", "class/ben", "class/cy"] {
        dir.run(&format!("new ao-effect {kit} --lang lua")).succeeded();
    }
    let strategy = dir.read("class/cy/strategy.lua");
    dir.write("class/ben/strategy.lua", strategy.replace('\n', "\r\n"));
    dir.write("class/cy/strategy.lua", format!("print(1)\n{strategy}"));
    dir.write("class/dan.lua", LUA_BOT);
    dir.write("given/start.lua", LUA_BOT);
    let flags = "--against idle --games 1 --max-games 1 --set wait=1s --set duration=2s";
    let grade = format!("grade ao-effect {flags} --no-sandbox --out out");
    dir.json(&format!("{grade} class"));
    let students = &dir.json(&format!("{grade} --starter-kit given"))["students"];
    assert_eq!(students.column("same_as"), [&["ben"][..], &["ada"], &[], &[]]);
    assert_eq!(students.column("starter_kit"), [true, true, false, true]);
}
