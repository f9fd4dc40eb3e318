//! The roster, and the spreadsheet that comes of it.

use super::class::{grade, manifest, names, quick, student};
use crate::harness::{TestDir, assert_contains};

#[test]
fn a_roster_gives_the_names_and_shows_who_has_handed_in_nothing() {
    let dir = TestDir::new();
    let roster = "\u{feff}Student;ID;Email\r\nPoints Possible;;\r\n\
        Müller, Anna;11;am@example.org\r\nRay, Zoë;12;\r\n=1+1;13;\r\n";
    dir.write("class/students.csv", roster);
    dir.write("class/mülleranna_11_501_bot.toml", manifest("greedy", ""));
    dir.write("class/guestgus_99_502_bot.toml", manifest("idle", ""));
    let grades = grade(&dir, "class --roster class/students.csv --pass 60");
    assert_eq!(names(&grades), ["=1+1", "guestgus", "Müller, Anna", "Ray, Zoë"]);
    assert_eq!(student(&grades, "Ray, Zoë")["problem"], "handed in nothing");

    let csv = dir.read("out/grades.csv");
    let expected = [
        "\u{feff}name,id,roster_id,email,status,levels,idle_percent,idle_passed,close,problem,\
         notes,submission,feedback",
        "'=1+1,13,13,,missing,0,,no,,handed in nothing,,,",
        "guestgus,99,,,graded,0,50.0,no,idle,never moved in 2 of 2 matches: \
         all its ants held in every round,\
         not found on the roster,class/guestgus_99_502_bot.toml,feedback/guestgus.html",
        "\"Müller, Anna\",11,11,am@example.org,graded,1,100.0,yes,idle,,,\
         class/mülleranna_11_501_bot.toml,\"feedback/Müller, Anna.html\"",
        "\"Ray, Zoë\",12,12,,missing,0,,no,,handed in nothing,,,",
    ];
    assert_eq!(Vec::from_iter(csv.lines()), expected);
}

#[test]
fn a_file_that_may_be_one_of_two_students_gives_neither_a_grade() {
    let dir = TestDir::new();
    dir.write("students.csv", "name\nAnna Berg\nAnna Roth\n");
    dir.write("anna/bot.toml", manifest("greedy", ""));
    let output = dir.run(&quick("anna --roster students.csv --against idle --seed 1"));
    assert_eq!(output.code, Some(1), "{output:?}");
    assert_contains(&dir.read("out/grades.csv"), "Anna Berg,,,,pending,,,,,\"anna may be this");

    std::fs::rename(dir.path("anna"), dir.path("anna_roth")).unwrap();
    let grades = grade(&dir, "anna_roth --without anna");
    assert_eq!(grades["students"].column("status"), ["missing", "graded"]);
}

#[test]
fn a_roster_that_cannot_be_read_stops_everything() {
    let dir = TestDir::new();
    dir.write("students.csv", b"name\nAda\nM\xfcller\n");
    let refusal = "students.csv, line 3: this is not UTF-8";
    dir.assert_fails(&quick("greedy --roster students.csv"), 2, refusal);
    dir.assert_fails(&quick("greedy --roster students.xlsx"), 2, "a roster is a CSV file");
    assert!(!dir.path("out").exists());
}
