//! Choosing one of the entry points that the languages have found, or refusing to.

use std::fmt;
use std::path::{Path, PathBuf};

use botyard_core::InputError;
use itertools::Itertools;

use super::entry_point::{EntryPoint, Likelihood};
use super::io_signs;
use super::project::{Project, is_auxiliary};
use super::supported::LANGUAGES;
use crate::TargetGame;
use crate::error::Result;
use crate::file_tree::FileTree;
use crate::files::{folder_of, list_for_message};

/// The entry point that was chosen for a bot without a `bot.toml`.
#[derive(Debug)]
pub struct Recognition {
    pub entry_point: EntryPoint,
    /// Other files that could have been the entry point.
    pub passed_over: Vec<PathBuf>,
}

impl fmt::Display for Recognition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let EntryPoint { language, file, .. } = &self.entry_point;
        write!(f, "recognised a {language} bot that starts in {}", list_for_message([file]))?;
        if !self.passed_over.is_empty() {
            let others = list_for_message(&self.passed_over);
            write!(f, " (not in {others}; a bot.toml can say otherwise)")?;
        }
        Ok(())
    }
}

/// An entry point, with what speaks for and against it.
struct Candidate<'a> {
    entry_point: &'a EntryPoint,
    /// Whether its file is a test, an example, a backup or the like.
    is_auxiliary: bool,
    /// Whether its code uses a socket or stdin.
    communicates: bool,
}

/// What speaks against a candidate, the weightiest first. The lowest wins.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Drawbacks {
    is_auxiliary: bool,
    is_silent: bool,
    /// A name decides only among programs that show no sign of a protocol.
    is_silent_and_oddly_named: bool,
}

impl<'a> Candidate<'a> {
    fn all(project: &Project, entry_points: &'a [EntryPoint]) -> Result<Vec<Self>> {
        let mut candidates = Vec::new();
        for entry_point in entry_points {
            candidates.push(Self {
                entry_point,
                is_auxiliary: is_auxiliary(&entry_point.file),
                communicates: io_signs::communicates(project, entry_point, entry_points)?,
            });
        }
        Ok(candidates)
    }

    /// Whether its code or its name suggests that it is a bot.
    fn is_plausible(&self) -> bool {
        self.communicates || self.entry_point.likelihood != Likelihood::Possible
    }

    fn drawbacks(&self) -> Drawbacks {
        Drawbacks {
            is_auxiliary: self.is_auxiliary,
            is_silent: !self.communicates,
            is_silent_and_oddly_named: !self.is_plausible(),
        }
    }
}

/// Finds the bot among these files. It is an error if two entry points are equally likely.
pub fn recognise(files: &dyn FileTree, game: &dyn TargetGame) -> Result<Option<Recognition>> {
    let project = Project::of(files);
    let mut entry_points = find_entry_points(&project, game)?;
    if entry_points.len() <= 1 {
        let only = entry_points.pop();
        return Ok(only.map(|entry_point| Recognition { entry_point, passed_over: Vec::new() }));
    }
    entry_points.sort_by_key(|found| (found.file.iter().count(), found.likelihood));
    let candidates = Candidate::all(&project, &entry_points)?;
    let chosen = choose(&candidates)?;
    let mut passed_over = Vec::new();
    for candidate in &candidates {
        let file = &candidate.entry_point.file;
        if candidate.is_plausible() && *file != chosen.file {
            passed_over.push(file.clone());
        }
    }
    Ok(Some(Recognition { entry_point: chosen.clone(), passed_over }))
}

/// Finds the entry files of the programs among these files that look like bots.
pub fn likely_bots(files: &dyn FileTree, game: &dyn TargetGame) -> Result<Vec<PathBuf>> {
    let project = Project::of(files);
    let entry_points = find_entry_points(&project, game)?;
    let mut candidates = Candidate::all(&project, &entry_points)?;
    candidates.retain(|candidate| candidate.communicates && !candidate.is_auxiliary);
    Ok(candidates.iter().map(|candidate| candidate.entry_point.file.clone()).collect())
}

fn find_entry_points(project: &Project, game: &dyn TargetGame) -> Result<Vec<EntryPoint>> {
    let mut entry_points = Vec::new();
    for language in &LANGUAGES {
        let find = language.entry_points;
        entry_points.extend(find(project)?);
    }
    if !game.takes_scripts() {
        entry_points.retain(|entry_point| !entry_point.is_lua());
    }
    Ok(entry_points)
}

/// Takes the first of the best candidates, if it outranks the others. There is at least one.
fn choose<'a>(candidates: &[Candidate<'a>]) -> Result<&'a EntryPoint> {
    let best = candidates.iter().min_set_by_key(|candidate| candidate.drawbacks());
    let first = best[0].entry_point;
    let mut rivals = vec![&first.file];
    for other in &best[1..] {
        if !outranks(first, other.entry_point) {
            rivals.push(&other.entry_point.file);
        }
    }
    if rivals.len() > 1 {
        return Err(ambiguous(rivals).into());
    }
    Ok(first)
}

/// `main.py` goes before `bot.py` beside it and before `v1/main.py`, but not before `Main.java`.
fn outranks(first: &EntryPoint, other: &EntryPoint) -> bool {
    let folder = folder_of(&first.file);
    let others_folder = folder_of(&other.file);
    let is_its_equal = folder == others_folder && other.likelihood == Likelihood::Main;
    first.language == other.language
        && first.likelihood == Likelihood::Main
        && others_folder.starts_with(folder)
        && !is_its_equal
}

/// Makes the error for several files that could each start the bot.
pub fn ambiguous(rivals: impl IntoIterator<Item: AsRef<Path>>) -> InputError {
    InputError::new(format!(
        "more than one file could start the bot: {}. Leave only one, or say which in a bot.toml \
         at the top",
        list_for_message(rivals)
    ))
}
