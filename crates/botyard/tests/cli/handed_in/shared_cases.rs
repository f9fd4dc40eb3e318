//! The cases that lie beside a maintainer's checkout.

use std::fs;

use crate::harness::{Json, SHARED_CLASS_PROBLEMS, TestDir, assert_contains, run_to_end, shared};

/// What a tournament says went wrong with a bot: why it could not play, or its problem in play.
fn complaint<'a>(result: &'a Json, row: &'a Json) -> Option<&'a str> {
    if !row["withdrawn"].is_null() {
        return Some(row["withdrawn"].text());
    }
    let mut problems = result["problems"].items().iter();
    let problem = problems.find(|problem| problem["name"] == row["name"].text())?;
    Some(problem["detail"].text())
}

#[test]
#[ignore = "needs ../shared, bubblewrap, Python, pip with an index, Node and a JDK"]
fn shared_class_plays_under_its_own_names_and_each_problem_is_named() {
    let dir = TestDir::new();
    let mut command =
        dir.command("botyard tournament ants greedy --format gauntlet --games 1 --seed 1 --json");
    for entry in fs::read_dir(shared("cases/class")).unwrap() {
        command.arg(entry.unwrap().path());
    }
    let result = run_to_end(command).json();
    let rows = result["standings"].items();
    assert_eq!(rows.len(), 26);
    for row in rows.iter().filter(|row| row["name"] != "greedy") {
        let name = row["name"].text();
        assert_contains(row["bot"].text(), &format!("/{name}_1"));
        let said = complaint(&result, row);
        match SHARED_CLASS_PROBLEMS.iter().find(|(student, _)| *student == name) {
            Some((_, problem)) => assert_contains(said.unwrap(), problem),
            None => assert_eq!(said, None, "{name}"),
        }
    }
}
