//! Choosing one of several readings, or refusing to.

use std::path::Path;

use botyard_core::InputError;
use itertools::Itertools;

use super::project::is_aside;
use super::{Likelihood, Reading, Recognition};
use crate::files::{folder_of, listed};

pub fn choose(mut readings: Vec<Reading>) -> Result<Option<Recognition>, InputError> {
    // Tests and tools count only when there is nothing else, and so do files with unusual names.
    readings = readings.into_iter().min_set_by_key(|reading| {
        (is_aside(&reading.entry), reading.likelihood == Likelihood::Possible)
    });
    readings.sort_by_key(|reading| (reading.entry.iter().count(), reading.likelihood));
    let Some((first, others)) = readings.split_first() else { return Ok(None) };
    let rivals = Vec::from_iter(others.iter().filter(|other| !outranks(first, other)));
    if !rivals.is_empty() {
        return Err(ambiguous([first].into_iter().chain(rivals).map(|reading| &reading.entry)));
    }
    let passed_over = others.iter().map(|reading| reading.entry.clone()).collect();
    Ok(Some(Recognition { reading: first.clone(), passed_over }))
}

/// `main.py` goes before `bot.py` beside it and before `old/main.py`, but not before `Main.java`.
fn outranks(reading: &Reading, other: &Reading) -> bool {
    if reading.language != other.language || reading.likelihood == Likelihood::Possible {
        return false;
    }
    let folder = folder_of(&reading.entry);
    let others_folder = folder_of(&other.entry);
    if folder == others_folder {
        reading.likelihood < other.likelihood
    } else {
        others_folder.starts_with(folder) && reading.likelihood <= other.likelihood
    }
}

pub fn ambiguous(entries: impl IntoIterator<Item: AsRef<Path>>) -> InputError {
    InputError::new(format!(
        "more than one file could start the bot: {}. Leave only one, or say which in a bot.toml \
         at the top",
        listed(entries)
    ))
}
