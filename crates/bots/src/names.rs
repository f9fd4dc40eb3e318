//! Giving each bot of a match or a tournament a name of its own.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use botyard_core::text::{clean_name, unique_name};
use itertools::Itertools;

use crate::files::{has_extension, with_slashes};
use crate::platform::PlatformName;

/// All that a bot's name may come from.
#[derive(Debug, Clone, Default)]
pub struct Naming {
    /// The name that the user has chosen, with `NAME=`.
    pub from_user: Option<String>,
    /// The name in the bot's `bot.toml`.
    pub from_manifest: Option<String>,
    /// The name that the bot has given itself as it started.
    pub from_bot: Option<String>,
    /// The argument as the user wrote it, without its `NAME=`.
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

    /// Gives the last `parts` parts of the path.
    fn tail(&self, parts: usize) -> String {
        let is_zip = has_extension(&self.path, &["zip"]);
        let path = if is_zip { self.path.with_extension("") } else { self.path.clone() };
        let tail = with_slashes(&PathBuf::from_iter(path.iter().tail(parts)));
        match &self.revision {
            Some(revision) => format!("{tail}@{revision}"),
            None => tail,
        }
    }
}

/// Finds a student's name in the path of a submission from Moodle.
pub fn student_in(path: &Path) -> Option<String> {
    let student = |part: &str| clean_name(&PlatformName::of_moodle(part)?.student);
    path.iter().rev().find_map(|part| student(&part.to_string_lossy()))
}

impl Naming {
    /// Makes the naming of a bot that has only a name that the user has chosen.
    pub fn from_user(name: String) -> Self {
        Self { from_user: Some(name), ..Self::default() }
    }

    /// Gives the name that the bot has before it starts, if any.
    pub fn fixed(&self) -> Option<String> {
        self.from_user.clone().or_else(|| self.student()).or_else(|| self.from_manifest.clone())
    }

    fn student(&self) -> Option<String> {
        student_in(&self.location.as_ref()?.path)
    }

    /// Gives the name that the bot gets unless another bot has the same.
    pub fn preferred_name(&self) -> String {
        self.fixed().or_else(|| self.from_bot.clone()).unwrap_or_else(|| self.spec.clone())
    }

    fn precedence(&self) -> Precedence {
        if self.from_user.is_some() {
            Precedence::ChosenByUser
        } else if self.is_built_in {
            Precedence::BuiltIn
        } else if self.fixed().is_some() {
            Precedence::FixedBeforeStart
        } else {
            Precedence::GivenAtStart
        }
    }
}

/// The order in which bots get their names, so that no bot can take a name by claiming it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    ChosenByUser,
    BuiltIn,
    FixedBeforeStart,
    GivenAtStart,
}

/// A bot that has files and no chosen name, and so may be named after where its files lie.
struct LocatedBot<'a> {
    index: usize,
    location: &'a Location,
}

/// Gives each bot a name of its own. Bots from different locations that want one name are named
/// after those locations. Other repeats get a number.
pub fn assign_unique(bots: &[Naming]) -> Vec<String> {
    let mut names = Vec::from_iter(bots.iter().map(Naming::preferred_name));
    let mut by_name: HashMap<String, Vec<LocatedBot>> = HashMap::new();
    for (index, bot) in bots.iter().enumerate() {
        if bot.from_user.is_none()
            && let Some(location) = &bot.location
        {
            by_name.entry(names[index].clone()).or_default().push(LocatedBot { index, location });
        }
    }
    for namesakes in by_name.values() {
        name_after_locations(namesakes, &mut names);
    }

    let mut taken = HashSet::new();
    for index in (0..bots.len()).sorted_by_key(|&index| bots[index].precedence()) {
        names[index] = unique_name(&names[index], |name| taken.contains(name));
        taken.insert(names[index].clone());
    }
    names
}

/// Renames bots that want one name, unless they all lie in one location. If just one location is a
/// student's submission, the name is that student's, and stays.
fn name_after_locations(namesakes: &[LocatedBot], names: &mut [String]) {
    let locations = Vec::from_iter(namesakes.iter().map(|bot| bot.location).unique());
    if locations.len() <= 1 {
        return;
    }
    let parts = parts_to_tell_apart(&locations);
    let is_submission = |location: &Location| student_in(&location.path).is_some();
    let submissions = locations.iter().filter(|location| is_submission(location)).count();
    for bot in namesakes {
        let owns_the_name = submissions == 1 && is_submission(bot.location);
        if !owns_the_name && let Some(name) = clean_name(&bot.location.tail(parts)) {
            names[bot.index] = name;
        }
    }
}

/// Gives how many parts of their paths tell these locations apart: two for `ada/bot` and `ben/bot`.
fn parts_to_tell_apart(locations: &[&Location]) -> usize {
    const MAX_PARTS: usize = 4;
    let differ =
        |&parts: &usize| locations.iter().map(|location| location.tail(parts)).all_unique();
    (1..=MAX_PARTS).find(differ).unwrap_or(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kit_at(path: &str) -> Naming {
        let location = Some(Location::of(Path::new(path), None));
        Naming { from_manifest: Some("my-hive".into()), location, ..Naming::default() }
    }

    #[test]
    fn namesakes_are_named_after_as_much_of_their_paths_as_differs() {
        assert_eq!(assign_unique(&[kit_at("/c/ada"), kit_at("/c/ben.zip")]), ["ada", "ben"]);
        assert_eq!(
            assign_unique(&[kit_at("/c/ada/bot"), kit_at("/c/ben/bot")]),
            ["ada/bot", "ben/bot"]
        );
    }

    #[test]
    fn one_folder_in_two_seats_keeps_its_name() {
        assert_eq!(assign_unique(&[kit_at("/c/ada"), kit_at("/c/ada")]), ["my-hive", "my-hive-2"]);
    }

    #[test]
    fn a_moodle_submission_has_its_students_name() {
        let submission = kit_at("/c/Ada L_King_12_assignsubmission_file/hive.zip");
        assert_eq!(assign_unique(&[submission]), ["Ada L_King"]);
    }

    #[test]
    fn no_bot_takes_a_students_name() {
        let eve = Naming { from_manifest: Some("Max".into()), ..kit_at("/c/eve") };
        assert_eq!(
            assign_unique(&[eve, kit_at("/c/Max_12_assignsubmission_file_")]),
            ["eve", "Max"]
        );
    }

    #[test]
    fn no_bot_takes_a_name_that_the_user_has_chosen() {
        let names = assign_unique(&[kit_at("/c/ada"), Naming::from_user("my-hive".into())]);
        assert_eq!(names, ["my-hive-2", "my-hive"]);
    }
}
