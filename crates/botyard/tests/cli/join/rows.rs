//! Whose row a bot gets, when all students come from one address.

#[cfg(unix)]
use rustix::process::Signal;

use super::setup::{join, start_host};
use crate::harness::{Json, TestDir, assert_contains};

#[test]
fn namesakes_behind_one_address_keep_their_rows_through_all_restarts() {
    let school = TestDir::new();
    let laptops = [TestDir::new(), TestDir::new()];
    let rows = ["hive", "hive-2"];
    for order in [[0, 1], [1, 0]] {
        let (host, address) = start_host(&school, "ants --set rounds=2 --matches 1 --out class");
        let students = order.map(|index| {
            let mut student = join(&laptops[index], &address, "hive=greedy");
            assert_eq!(student.wait_for("waiting for a match as "), rows[index]);
            student
        });
        host.finish().succeeded();
        for student in students {
            student.finish().succeeded();
        }
    }
    let standings = Json::parse(&school.read("class/standings.json"));
    assert_eq!(standings["standings"].column("matches"), [2, 2]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_second_run_under_the_same_name_is_refused_until_the_first_has_left() {
    let dir = TestDir::new();
    let (mut host, address) = start_host(&dir, "ants");
    let mut first = join(&dir, &address, "Ada=greedy");
    first.wait_for("waiting for a match as Ada");
    let refusal = "another `botyard join` of the same user plays here as Ada";
    dir.assert_fails(&format!("join {address} Ada=idle"), 1, refusal);

    first.signal(Signal::INT);
    first.finish().succeeded();
    host.wait_for("Ada has left the queue, without a loss");
    let mut second = join(&dir, &address, "Ada=idle");
    assert_eq!(second.wait_for("waiting for a match as "), "Ada");
}

#[test]
fn each_of_a_class_gets_exactly_her_own_matches_and_a_link_to_them() {
    let dir = TestDir::new();
    let flags = "ants --set rounds=20 --matches 30 --watch --no-open --watch-port 0";
    let (_host, address) = start_host(&dir, flags);
    let names = ["Ada", "Ben", "Cem", "Dan"];
    let students = names.map(|name| join(&dir, &address, &format!("{name}=greedy")));
    let mut seats = 0;
    for (name, student) in names.into_iter().zip(students) {
        let output = student.finish().succeeded();
        for result in output.stdout.lines().map(Json::parse) {
            assert_contains(&output.stderr, &format!("watch your matches at http://{address}/my/"));
            assert_eq!(result["players"][result["seat"].count() as usize]["name"], name);
            seats += 1;
        }
    }
    assert_eq!(seats, 60);
}
