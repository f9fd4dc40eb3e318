//! The cases that lie beside a maintainer's checkout.

use std::fs;

use crate::yard::{Running, Yard, assert_contains, shared};

#[test]
#[ignore = "needs ../shared, bubblewrap, Python, pip with an index, Node and a JDK"]
fn shared_class_plays_under_its_own_names_and_each_problem_is_named() {
    let problems = [
        ("Leer Lisa", "holds no files"),
        ("Pdf Paul", "only Bericht.pdf"),
        ("Syntax Sue", "SyntaxError"),
        ("Case Cora", "the file is called `Strategy.py`"),
        ("Input Ida", "keyboard"),
        ("Crash Carl", "exited with status 1"),
        ("Slow Sven", "no reply within"),
    ];
    let yard = Yard::new();
    let mut command =
        yard.command("botyard tournament ants greedy --format gauntlet --games 1 --seed 1 --json");
    command.args(fs::read_dir(shared("cases/class")).unwrap().map(|entry| entry.unwrap().path()));
    let result = Running::new(command).finish().json_lines().remove(0);
    let rows = result["standings"].as_array().unwrap();
    assert_eq!(rows.len(), 26);
    for row in rows.iter().filter(|row| row["name"] != "greedy") {
        let name = row["name"].as_str().unwrap();
        assert_contains(row["bot"].as_str().unwrap(), &format!("/{name}_1"));
        let mut in_play = result["problems"].as_array().unwrap().iter();
        let in_play = in_play.find(|problem| problem["name"] == name);
        let said =
            row["withdrawn"].as_str().or(in_play.and_then(|problem| problem["detail"].as_str()));
        match problems.iter().find(|(student, _)| *student == name) {
            Some((_, problem)) => assert_contains(said.unwrap(), problem),
            None => assert_eq!(said, None, "{name}"),
        }
    }
}
