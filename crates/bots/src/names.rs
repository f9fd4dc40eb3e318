//! Giving each bot of a match or a tournament a name of its own.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use botyard_core::text::{clean_name, unique_name};
use itertools::Itertools;

use crate::files::has_extension;

/// All that a bot's name may come from.
#[derive(Debug, Clone, Default)]
pub struct Naming {
    /// By the user, with `NAME=`.
    pub chosen: Option<String>,
    /// In its `bot.toml`.
    pub written: Option<String>,
    /// By the bot itself, as it starts.
    pub given: Option<String>,
    /// As the user wrote it, without its `NAME=`.
    pub spec: String,
    pub is_built_in: bool,
    pub location: Option<Location>,
}

/// Where a bot's files lie, which tells apart bots that call themselves the same.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Location {
    path: PathBuf,
    revision: Option<String>,
}

impl Location {
    pub(crate) fn of(path: &Path, revision: Option<&str>) -> Self {
        // A link's own name is the one that the user has chosen.
        let absolute = match path.file_name() {
            Some(_) => std::path::absolute(path),
            None => path.canonicalize(),
        };
        let path = absolute.unwrap_or_else(|_| path.to_owned());
        Self { path, revision: revision.map(str::to_owned) }
    }

    /// The last `parts` parts of the path.
    fn tail(&self, parts: usize) -> String {
        let is_zip = has_extension(&self.path, &["zip"]);
        let path = if is_zip { self.path.with_extension("") } else { self.path.clone() };
        let tail = PathBuf::from_iter(path.iter().tail(parts));
        match &self.revision {
            Some(revision) => format!("{}@{revision}", tail.display()),
            None => tail.display().to_string(),
        }
    }
}

/// Moodle calls a submission `Ada Lovelace_1234_assignsubmission_file`.
pub(crate) fn student_in(path: &Path) -> Option<String> {
    let student = |part: &str| {
        let (name_and_id, _) = part.split_once("_assignsubmission_file")?;
        clean_name(name_and_id.rsplit_once('_')?.0)
    };
    path.iter().rev().find_map(|part| student(&part.to_string_lossy()))
}

impl Naming {
    pub fn chosen(name: String) -> Self {
        Self { chosen: Some(name), ..Self::default() }
    }

    /// The name that it has before it starts, if any.
    pub fn fixed(&self) -> Option<String> {
        self.chosen.clone().or_else(|| self.student()).or_else(|| self.written.clone())
    }

    fn student(&self) -> Option<String> {
        student_in(&self.location.as_ref()?.path)
    }

    /// Its name, unless another bot has the same.
    pub fn preferred_name(&self) -> String {
        self.fixed().or_else(|| self.given.clone()).unwrap_or_else(|| self.spec.clone())
    }

    /// Lower goes first, so that no bot can take a name by claiming it.
    fn precedence(&self) -> u8 {
        match self {
            Self { chosen: Some(_), .. } => 0,
            Self { is_built_in: true, .. } => 1,
            _ if self.fixed().is_some() => 2,
            _ => 3,
        }
    }
}

/// Bots from different places that want one name are named after those places. Other repeats get
/// a number.
pub fn settle(bots: &[Naming]) -> Vec<String> {
    let mut names = Vec::from_iter(bots.iter().map(Naming::preferred_name));
    let placed = bots.iter().enumerate().filter(|(_, bot)| bot.chosen.is_none());
    let placed = placed.filter_map(|(index, bot)| Some((index, bot.location.as_ref()?)));
    for namesakes in placed.into_group_map_by(|(index, _)| names[*index].clone()).into_values() {
        let places = Vec::from_iter(namesakes.iter().map(|(_, place)| *place).unique());
        if places.len() > 1 {
            let parts = parts_to_tell_apart(&places);
            let students = places.iter().filter(|place| student_in(&place.path).is_some()).count();
            for (index, place) in namesakes {
                let owns_the_name = students == 1 && bots[index].student().is_some();
                if !owns_the_name && let Some(name) = clean_name(&place.tail(parts)) {
                    names[index] = name;
                }
            }
        }
    }
    let mut taken = HashSet::new();
    for index in (0..bots.len()).sorted_by_key(|&index| bots[index].precedence()) {
        names[index] = unique_name(&names[index], |name| taken.contains(name));
        taken.insert(names[index].clone());
    }
    names
}

/// `ada/bot` and `ben/bot` take two.
fn parts_to_tell_apart(places: &[&Location]) -> usize {
    const MOST_PARTS: usize = 4;
    let differ = |parts: &usize| places.iter().map(|place| place.tail(*parts)).all_unique();
    (1..=MOST_PARTS).find(differ).unwrap_or(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kit_at(path: &str) -> Naming {
        let location = Some(Location::of(Path::new(path), None));
        Naming { written: Some("my-hive".into()), location, ..Naming::default() }
    }

    #[test]
    fn namesakes_are_named_after_as_much_of_their_paths_as_differs() {
        assert_eq!(settle(&[kit_at("/c/ada"), kit_at("/c/ben.zip")]), ["ada", "ben"]);
        assert_eq!(settle(&[kit_at("/c/ada/bot"), kit_at("/c/ben/bot")]), ["ada/bot", "ben/bot"]);
    }

    #[test]
    fn one_folder_in_two_seats_keeps_its_name() {
        assert_eq!(settle(&[kit_at("/c/ada"), kit_at("/c/ada")]), ["my-hive", "my-hive-2"]);
    }

    #[test]
    fn a_moodle_submission_has_its_students_name() {
        let submission = kit_at("/c/Ada L_King_12_assignsubmission_file/hive.zip");
        assert_eq!(settle(&[submission]), ["Ada L_King"]);
    }

    #[test]
    fn no_bot_takes_a_students_name() {
        let eve = Naming { written: Some("Max".into()), ..kit_at("/c/eve") };
        assert_eq!(settle(&[eve, kit_at("/c/Max_12_assignsubmission_file_")]), ["eve", "Max"]);
    }

    #[test]
    fn no_bot_takes_a_name_that_the_user_has_chosen() {
        let names = settle(&[kit_at("/c/ada"), Naming::chosen("my-hive".into())]);
        assert_eq!(names, ["my-hive-2", "my-hive"]);
    }
}
