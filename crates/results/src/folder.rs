//! The folder of `--out`. `docs/hosting.md` and `docs/tournaments.md` list what it holds.

use std::fmt::Display;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use botyard_core::InputError;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::journal::{Journal, unusable};
use crate::{WriteError, spreadsheet, write_atomically};

const TOURNAMENT_REPLAYS: &str = "replays";

/// Whose folder it is, which decides where the replays lie.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FolderLayout {
    Host,
    Tournament,
}

impl FolderLayout {
    /// The path of a match's replay within the folder.
    pub fn replay_name(self, number: u64) -> String {
        match self {
            Self::Host => format!("match-{number:04}.replay"),
            Self::Tournament => format!("{TOURNAMENT_REPLAYS}/match-{number:06}.replay"),
        }
    }
}

/// A folder of results, replays and standings, which no other Botyard can write to meanwhile.
/// Its journal, `results.jsonl`, has a record for each match, and all else follows from that.
pub struct ResultsFolder {
    path: PathBuf,
    layout: FolderLayout,
    journal: Journal,
}

impl ResultsFolder {
    /// Makes the folder if it is missing. Call [`Self::resume`] before adding to it.
    pub fn lock(path: &Path, layout: FolderLayout) -> Result<Self, InputError> {
        make_if_missing(path).map_err(|error| unusable(path, &error))?;
        let journal = Journal::lock(path).map_err(|error| unusable(path, &error))?;
        Ok(Self { path: path.to_owned(), layout, journal })
    }

    /// Shows `accept` each record of earlier runs. It may refuse one, which refuses the folder.
    pub fn resume<Record: DeserializeOwned, Cause: Display>(
        &mut self,
        accept: impl FnMut(Record) -> Result<(), Cause>,
    ) -> Result<(), InputError> {
        self.journal.resume(accept)
    }

    /// Shows `accept` each record of a folder that another Botyard may still be writing to.
    pub fn read_records<Record: DeserializeOwned, Cause: Display>(
        path: &Path,
        accept: impl FnMut(Record) -> Result<(), Cause>,
    ) -> Result<(), InputError> {
        Journal::read(path, accept)
    }

    pub fn replay_path(&self, number: u64) -> PathBuf {
        self.path.join(self.layout.replay_name(number))
    }

    /// Makes the subfolder for the replays, if the layout has one.
    pub fn make_replay_folder(&self) -> Result<(), WriteError> {
        let path = match self.layout {
            FolderLayout::Host => return Ok(()),
            FolderLayout::Tournament => self.path.join(TOURNAMENT_REPLAYS),
        };
        fs::create_dir_all(&path).map_err(|source| WriteError::Folder { path, source })
    }

    /// Adds a match's record. A power cut may take it until the standings are next written.
    pub fn append(&mut self, record: &impl Serialize) -> Result<(), WriteError> {
        self.journal.append(record)
    }

    /// Replaces a file of the folder.
    pub fn write_file(&self, name: &str, bytes: &[u8]) -> Result<(), WriteError> {
        write_atomically(&self.path.join(name), |file| file.write_all(bytes))
    }

    /// Replaces `standings.json` and `standings.csv`, once the records behind them are on disk.
    pub fn write_standings(
        &self,
        json: &impl Serialize,
        csv_rows: impl IntoIterator<Item: Serialize>,
    ) -> Result<(), WriteError> {
        self.journal.sync()?;
        write_atomically(&self.path.join("standings.json"), |file| {
            writeln!(file, "{}", serde_json::to_string(json)?)
        })?;
        write_atomically(&self.path.join("standings.csv"), |file| {
            spreadsheet::write(file, csv_rows)
        })
    }
}

/// Only a new folder is marked as holding results. An old one may hold files that a bot needs.
fn make_if_missing(path: &Path) -> io::Result<()> {
    if !path.exists() {
        fs::create_dir_all(path)?;
        File::create(path.join(botyard_bots::RESULTS_MARKER))?;
    }
    Ok(())
}
