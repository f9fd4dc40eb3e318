//! Choosing one of several readings, or refusing to.

use std::path::Path;

use botyard_core::InputError;
use itertools::Itertools;

use super::project::{Project, is_aside};
use super::{Likelihood, Reading, Recognition, talk};
use crate::error::Result;
use crate::files::{folder_of, listed};

/// A reading, with what speaks for and against it.
pub struct Candidate {
    pub reading: Reading,
    pub is_aside: bool,
    pub talks: bool,
}

impl Candidate {
    pub fn all(project: &Project, readings: &[Reading]) -> Result<Vec<Self>> {
        let candidate = |reading: &Reading| {
            let talks = talk::talks(project, reading, readings)?;
            Ok(Self { reading: reading.clone(), is_aside: is_aside(&reading.entry), talks })
        };
        readings.iter().map(candidate).collect()
    }

    /// Lower is better. A name decides only among programs that show no sign of a protocol.
    fn class(&self) -> (bool, bool, bool) {
        let is_unusual = self.reading.likelihood == Likelihood::Possible;
        (self.is_aside, !self.talks, !self.talks && is_unusual)
    }

    fn is_worth_naming(&self) -> bool {
        self.talks || self.reading.likelihood != Likelihood::Possible
    }
}

pub fn choose(project: &Project, mut readings: Vec<Reading>) -> Result<Option<Recognition>> {
    if readings.len() <= 1 {
        return Ok(readings.pop().map(|reading| Recognition { reading, passed_over: Vec::new() }));
    }
    readings.sort_by_key(|reading| (reading.entry.iter().count(), reading.likelihood));
    let candidates = Candidate::all(project, &readings)?;
    let best = candidates.iter().min_set_by_key(|candidate| candidate.class());
    let reading = &best[0].reading;
    let others = best[1..].iter().map(|candidate| &candidate.reading);
    let rivals = Vec::from_iter(others.filter(|other| !outranks(reading, other)));
    if !rivals.is_empty() {
        let entries = [reading].into_iter().chain(rivals).map(|reading| &reading.entry);
        return Err(ambiguous(entries).into());
    }
    let named = candidates.iter().filter(|candidate| candidate.is_worth_naming());
    let named = named.map(|candidate| candidate.reading.entry.clone());
    let passed_over = named.filter(|entry| *entry != reading.entry).collect();
    Ok(Some(Recognition { reading: reading.clone(), passed_over }))
}

/// `main.py` goes before `bot.py` beside it and before `v1/main.py`, but not before `Main.java`.
fn outranks(reading: &Reading, other: &Reading) -> bool {
    let folder = folder_of(&reading.entry);
    let others_folder = folder_of(&other.entry);
    let is_its_twin = folder == others_folder && other.likelihood == Likelihood::Main;
    reading.language == other.language
        && reading.likelihood == Likelihood::Main
        && others_folder.starts_with(folder)
        && !is_its_twin
}

pub fn ambiguous(entries: impl IntoIterator<Item: AsRef<Path>>) -> InputError {
    InputError::new(format!(
        "more than one file could start the bot: {}. Leave only one, or say which in a bot.toml \
         at the top",
        listed(entries)
    ))
}
