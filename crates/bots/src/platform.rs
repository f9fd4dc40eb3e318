//! The names under which learning platforms hand out their students' files.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::languages::is_source;
use crate::pattern::pattern;

static MOODLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(.+?)(?:_(\d+))?_assignsubmission_[a-z]+(?:_(.+)|.*)$"));
static CANVAS: LazyLock<Regex> = LazyLock::new(|| {
    let student = r"(?P<name>[^\sA-Z.]+?)_(?P<late>LATE_|late_)?(?P<id>[1-9]\d*)";
    let anonymous = r"(?P<anon_late>LATE_)?(?P<anon>anon_[0-9A-Za-z]{5})";
    // Of a name in another script, nothing may be left.
    let nameless = r"_?(?P<bare_late>LATE_)?(?P<bare_id>[1-9]\d*)";
    let file = r"(?P<upload>[1-9]\d*)_(?P<file>.+)|(?P<entry>(?:text|link)\.html)";
    pattern(&format!("^(?:{anonymous}|{nameless}|{student})_(?:{file})$"))
});
/// Canvas adds a number to the name of a file that its student has uploaded before.
static REPEATED_UPLOAD: LazyLock<Regex> = LazyLock::new(|| pattern(r"-\d+(\.\w+)$"));
const PROJECT_FILES: [&str; 5] =
    ["bot.toml", "requirements.txt", "package.json", "Cargo.toml", "go.mod"];

/// What a platform's name for a file or a folder says.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PlatformName {
    pub student: String,
    /// The number by which the platform knows the student.
    pub id: Option<String>,
    pub is_late: bool,
    /// The number that Canvas gives to each uploaded file.
    pub upload: Option<String>,
    /// The name that the student gave the file.
    pub file: Option<String>,
}

impl PlatformName {
    /// Reads `Ada Lovelace_1234_assignsubmission_file`, which `_hive.py` may follow.
    pub fn of_moodle(name: &str) -> Option<Self> {
        if !name.contains("_assignsubmission_") {
            return None;
        }
        let parts = MOODLE.captures(name)?;
        let part = |index| Some(parts.get(index)?.as_str().to_owned());
        Some(Self { student: part(1)?, id: part(2), file: part(3), ..Self::default() })
    }

    /// Reads `lovelaceada_1234_5678_hive.py`, which has `LATE_` after the name if it came late.
    pub fn of_canvas(name: &str) -> Option<Self> {
        let parts = CANVAS.captures(name)?;
        let part = |group| Some(parts.name(group)?.as_str().to_owned());
        let id = part("id").or(part("bare_id"));
        let number = |text: &Option<String>| text.as_ref()?.parse::<u32>().ok();
        if let (Some(2000..2100), Some(1..=31)) = (number(&id), number(&part("upload"))) {
            // It is a date.
            return None;
        }
        Some(Self {
            student: part("name").or(part("anon")).or(part("bare_id"))?,
            id,
            is_late: part("late").or(part("anon_late")).or(part("bare_late")).is_some(),
            upload: part("upload"),
            file: part("file").map(without_repeat_number).or(part("entry")),
        })
    }
}

/// Only code is given its name back, as `level-2.txt` may be what its author called it.
fn without_repeat_number(file: String) -> String {
    let first_name = REPEATED_UPLOAD.replace(&file, "$1").into_owned();
    let is_code = is_source(Path::new(&file)) || PROJECT_FILES.contains(&first_name.as_str());
    if is_code { first_name } else { file }
}

/// GitHub Classroom clones each repository as `ASSIGNMENT-submissions/ASSIGNMENT-LOGIN`.
/// For the name of the outer folder, this gives the part that comes before each login.
pub fn classroom_prefix(folder: &str) -> Option<&str> {
    folder.strip_suffix("submissions").filter(|prefix| prefix.ends_with('-'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn told(name: &str) -> String {
        let parsed = PlatformName::of_moodle(name).or(PlatformName::of_canvas(name));
        let Some(PlatformName { student, id, is_late, file, .. }) = parsed else {
            return String::new();
        };
        let late = if is_late { "|late" } else { "" };
        format!("{student}|{}|{}{late}", id.unwrap_or_default(), file.unwrap_or_default())
    }

    #[test]
    fn moodle_names_have_the_student_an_id_and_perhaps_the_file() {
        assert_eq!(told("Ada L_King_12_assignsubmission_file"), "Ada L_King|12|");
        assert_eq!(told("Ada_12_assignsubmission_file_"), "Ada|12|");
        assert_eq!(told("Ada_12_assignsubmission_file (1).zip"), "Ada|12|");
        assert_eq!(told("Ada_12_assignsubmission_file_my_hive.py"), "Ada|12|my_hive.py");
        assert_eq!(told("Default group_assignsubmission_onlinetext"), "Default group||");
    }

    #[test]
    fn canvas_names_also_say_what_came_late() {
        assert_eq!(told("müllerzoë_12_345_my_1_2_hive.zip"), "müllerzoë|12|my_1_2_hive.zip");
        assert_eq!(told("kingada_LATE_12_345_Main-2.java"), "kingada|12|Main.java|late");
        assert_eq!(told("kingada_12_345_level-2.txt"), "kingada|12|level-2.txt");
        assert_eq!(told("208_9022_bot.zip"), "208|208|bot.zip");
        assert_eq!(told("kingada_12_link.html"), "kingada|12|link.html");
        assert_eq!(told("LATE_anon_x7Qa1_345_hive.py"), "anon_x7Qa1||hive.py|late");
    }

    #[test]
    fn other_names_with_numbers_are_no_platforms() {
        for name in ["hive_2027_01_final.zip", "Ada_12_345_hive.py", "ada_2026_12_18.py"] {
            assert_eq!(told(name), "", "{name}");
        }
    }
}
