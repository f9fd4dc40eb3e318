//! Small submissions, and ways to read their grades.

use crate::harness::{Json, NO_HURRY, TestDir};

/// A hive that plays as a built-in bot does. The comment makes it a submission of its own.
pub fn manifest(level: &str, comment: &str) -> String {
    format!("# {comment}\nrun = 'botyard bot ants {level} --stdio'\nprotocol = 'stdio'\n")
}

/// The command for a grading of `ants` on one map, into the folder `out`.
pub fn quick(arguments: &str) -> String {
    let maps = "--games 1 --max-games 1";
    format!("grade ants {arguments} {maps} --set rounds=60 --no-sandbox {NO_HURRY} --out out")
}

/// Grades against `idle`, on maps that are always the same.
pub fn grade(dir: &TestDir, arguments: &str) -> Json {
    dir.json(&quick(&format!("{arguments} --against idle --seed 1")))
}

pub fn names(grades: &Json) -> Json {
    grades["students"].column("name")
}

#[track_caller]
pub fn student<'a>(grades: &'a Json, name: &str) -> &'a Json {
    let mut rows = grades["students"].items().iter();
    rows.find(|row| row["name"] == name).unwrap_or_else(|| panic!("no {name} in {grades}"))
}

/// The names of the students' pages, in order.
pub fn pages(dir: &TestDir) -> Vec<String> {
    let files = dir.path("out/feedback").read_dir().unwrap();
    let mut names =
        Vec::from_iter(files.map(|file| file.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}
