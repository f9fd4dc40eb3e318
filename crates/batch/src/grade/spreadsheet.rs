//! The grades as `grades.csv` has them.

use botyard_results::spreadsheet;
use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::grades::Grades;
use super::notes::summary_of;
use super::student_grade::{Status, StudentGrade};

pub fn to_csv(grades: &Grades) -> Vec<u8> {
    let rows = grades.students.iter().map(|student| row_of(student, grades));
    let mut bytes = Vec::new();
    spreadsheet::write(&mut bytes, rows).expect("memory can be written to");
    bytes
}

fn row_of(student: &StudentGrade, grades: &Grades) -> Map<String, Value> {
    let mut row = Map::new();
    let mut add = |column: &str, value: Value| row.insert(column.to_owned(), value);
    add("name", json!(student.name));
    add("id", json!(student.id));
    if grades.has_roster {
        add("roster_id", json!(student.roster_id));
        add("email", json!(student.email));
    }
    add("status", json!(student.status));
    // An import must not give a zero to a student whom this machine has failed to grade.
    let has_grade = student.status != Status::Pending;
    add("levels", json!(has_grade.then_some(student.passed.len())));
    for opponent in &grades.against {
        let passed = if student.passed.contains(opponent) { "yes" } else { "no" };
        add(&format!("{opponent}_percent"), json!(student.percent.get(*opponent)));
        add(&format!("{opponent}_passed"), json!(has_grade.then_some(passed)));
    }
    add("close", json!(student.close.join(" / ")));
    add("problem", json!(student.problem.as_deref().map(summary_of)));
    add("notes", json!(student.notes().iter().join(". ")));
    add("submission", json!(student.submission));
    add("feedback", json!(student.feedback));
    row
}
