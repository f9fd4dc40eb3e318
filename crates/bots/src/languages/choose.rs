//! Choosing one of several readings, or refusing to.

use std::path::Path;

use botyard_core::InputError;
use itertools::Itertools;

use super::project::{Project, is_auxiliary};
use super::{EntryPoint, Likelihood, Recognition, io_signs};
use crate::error::Result;
use crate::files::{folder_of, list_for_message};

/// A reading, with what speaks for and against it.
pub struct Candidate {
    pub entry_point: EntryPoint,
    pub is_auxiliary: bool,
    pub communicates: bool,
}

impl Candidate {
    pub fn all(project: &Project, entry_points: &[EntryPoint]) -> Result<Vec<Self>> {
        let candidate = |entry_point: &EntryPoint| {
            let communicates = io_signs::communicates(project, entry_point, entry_points)?;
            Ok(Self {
                entry_point: entry_point.clone(),
                is_auxiliary: is_auxiliary(&entry_point.entry),
                communicates,
            })
        };
        entry_points.iter().map(candidate).collect()
    }

    /// Lower is better. A name decides only among programs that show no sign of a protocol.
    fn class(&self) -> (bool, bool, bool) {
        let is_unusual = self.entry_point.likelihood == Likelihood::Possible;
        (self.is_auxiliary, !self.communicates, !self.communicates && is_unusual)
    }

    fn is_worth_naming(&self) -> bool {
        self.communicates || self.entry_point.likelihood != Likelihood::Possible
    }
}

pub fn choose(project: &Project, mut entry_points: Vec<EntryPoint>) -> Result<Option<Recognition>> {
    if entry_points.len() <= 1 {
        return Ok(entry_points
            .pop()
            .map(|entry_point| Recognition { entry_point, passed_over: Vec::new() }));
    }
    entry_points
        .sort_by_key(|entry_point| (entry_point.entry.iter().count(), entry_point.likelihood));
    let candidates = Candidate::all(project, &entry_points)?;
    let best = candidates.iter().min_set_by_key(|candidate| candidate.class());
    let entry_point = &best[0].entry_point;
    let others = best[1..].iter().map(|candidate| &candidate.entry_point);
    let rivals = Vec::from_iter(others.filter(|other| !outranks(entry_point, other)));
    if !rivals.is_empty() {
        let entries = [entry_point].into_iter().chain(rivals).map(|entry_point| &entry_point.entry);
        return Err(ambiguous(entries).into());
    }
    let named = candidates.iter().filter(|candidate| candidate.is_worth_naming());
    let named = named.map(|candidate| candidate.entry_point.entry.clone());
    let passed_over = named.filter(|entry| *entry != entry_point.entry).collect();
    Ok(Some(Recognition { entry_point: entry_point.clone(), passed_over }))
}

/// `main.py` goes before `bot.py` beside it and before `v1/main.py`, but not before `Main.java`.
fn outranks(entry_point: &EntryPoint, other: &EntryPoint) -> bool {
    let folder = folder_of(&entry_point.entry);
    let others_folder = folder_of(&other.entry);
    let is_its_twin = folder == others_folder && other.likelihood == Likelihood::Main;
    entry_point.language == other.language
        && entry_point.likelihood == Likelihood::Main
        && others_folder.starts_with(folder)
        && !is_its_twin
}

pub fn ambiguous(entries: impl IntoIterator<Item: AsRef<Path>>) -> InputError {
    InputError::new(format!(
        "more than one file could start the bot: {}. Leave only one, or say which in a bot.toml \
         at the top",
        list_for_message(entries)
    ))
}
