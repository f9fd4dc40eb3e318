//! The folder of `--out`. The docs on hosting, tournaments and grading list what it holds.

use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use botyard_core::InputError;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::atomic::{Survives, replace_file};
use crate::error::unusable;
use crate::kept::KeptRun;
use crate::layout::{FolderLayout, JOURNAL, TOURNAMENT_REPLAYS};
use crate::{Journal, Records, RunInUse, WriteError, spreadsheet};

/// A folder of results, replays and standings, which no other Botyard can write to meanwhile.
/// Its journal, `results.jsonl`, has a record for each match, and all else follows from that.
pub struct ResultsFolder {
    path: PathBuf,
    layout: FolderLayout,
    journal: Journal,
    /// Its limits, if the folder is one of the runs that are kept without `--out`.
    kept: Option<KeptRun>,
}

impl ResultsFolder {
    /// Makes the folder if it is missing. Call [`Self::resume`] before adding to it.
    pub fn lock(path: &Path, layout: FolderLayout) -> Result<Self, InputError> {
        let in_use = RunInUse::claim(path);
        check_nothing_is_replaced(path, layout)?;
        make_if_missing(path).map_err(|error| unusable(path, &error))?;
        let journal = lock_journal(path).map_err(|error| unusable(path, &error))?;
        let kept = in_use.map(|in_use| KeptRun::open(path, in_use)).transpose()?;
        Ok(Self { path: path.to_owned(), layout, journal, kept })
    }

    /// Shows `accept` each record of earlier runs. It may refuse one, which refuses the folder.
    pub fn resume<Record: DeserializeOwned, Cause: Display>(
        &mut self,
        accept: impl FnMut(Record) -> Result<(), Cause>,
    ) -> Result<(), InputError> {
        let mut records = Records::open(&self.path)?;
        records.read_new(accept)?;
        let repaired = self.journal.repair(records.into_reader());
        repaired.map_err(|error| unusable(&self.path.join(JOURNAL), &error))
    }

    /// Shows `accept` each record of a folder that another Botyard may still be writing to.
    pub fn read_records<Record: DeserializeOwned, Cause: Display>(
        path: &Path,
        accept: impl FnMut(Record) -> Result<(), Cause>,
    ) -> Result<(), InputError> {
        Records::open(path)?.read_new(accept)
    }

    pub fn replay_path(&self, number: u64) -> PathBuf {
        self.path.join(self.layout.replay_name(number))
    }

    /// Whether more can be added. A kept run takes no more once it is full or a write has failed.
    pub fn takes_more(&self) -> bool {
        !self.kept.as_ref().is_some_and(KeptRun::has_stopped)
    }

    /// Makes the subfolder for the replays, if the layout has one.
    pub fn make_replay_folder(&self) -> Result<(), WriteError> {
        let path = match self.layout {
            FolderLayout::Host => return Ok(()),
            FolderLayout::Tournament | FolderLayout::Grading => self.path.join(TOURNAMENT_REPLAYS),
        };
        let make = || fs::create_dir_all(&path);
        self.attempt(|| make().map_err(|source| WriteError::Folder { path: path.clone(), source }))
    }

    /// Writes a match's replay.
    pub fn add_replay(&mut self, number: u64, bytes: &[u8]) -> Result<(), WriteError> {
        let written = self.write_file(&self.layout.replay_name(number), bytes);
        self.adopt_replay(number, written)
    }

    /// Takes the outcome of writing a replay to [`Self::replay_path`], as on another thread.
    pub fn adopt_replay(
        &mut self,
        number: u64,
        written: Result<(), WriteError>,
    ) -> Result<(), WriteError> {
        self.attempt(|| written)?;
        let path = self.replay_path(number);
        if let Some(kept) = self.kept.as_mut().filter(|kept| !kept.has_stopped()) {
            kept.add_replay(path);
        }
        Ok(())
    }

    /// Adds a match's record. A power cut may take it until the standings are next written.
    pub fn append(&mut self, record: &impl Serialize) -> Result<(), WriteError> {
        if !self.takes_more() {
            return Ok(());
        }
        let appended = self.journal.append([record]).map_err(|error| self.journal_error(error));
        self.attempt(|| appended)?;
        if let Some(kept) = &self.kept {
            kept.check_journal(self.journal.bytes().unwrap_or_default());
        }
        Ok(())
    }

    /// Replaces a file of the folder.
    pub fn write_file(&self, name: &str, bytes: &[u8]) -> Result<(), WriteError> {
        self.replace(name, |file| file.write_all(bytes))
    }

    /// Replaces `standings.json` and `standings.csv`, once the records behind them are on disk.
    pub fn write_standings(
        &self,
        json: &impl Serialize,
        csv_rows: impl IntoIterator<Item: Serialize>,
    ) -> Result<(), WriteError> {
        self.sync_records()?;
        self.replace("standings.json", |file| writeln!(file, "{}", serde_json::to_string(json)?))?;
        self.replace("standings.csv", |file| spreadsheet::write(file, csv_rows))
    }

    /// Waits until the records are on the disk.
    pub fn sync_records(&self) -> Result<(), WriteError> {
        if self.survives() == Survives::PowerCut {
            self.journal.sync().map_err(|error| self.journal_error(error))?;
        }
        Ok(())
    }

    fn replace(
        &self,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), WriteError> {
        self.attempt(|| replace_file(&self.path.join(name), self.survives(), write))
    }

    /// Keeping a run that nobody asked to keep must not slow it down.
    fn survives(&self) -> Survives {
        if self.kept.is_some() { Survives::Crash } else { Survives::PowerCut }
    }

    /// Does a write. Its failure is an error, except in a kept run.
    fn attempt(&self, write: impl FnOnce() -> Result<(), WriteError>) -> Result<(), WriteError> {
        let Some(kept) = &self.kept else { return write() };
        kept.attempt(write);
        Ok(())
    }

    fn journal_error(&self, source: io::Error) -> WriteError {
        WriteError::Journal { path: self.path.join(JOURNAL), source }
    }
}

/// Refuses a folder that holds no results, but a file under a name that a run writes.
fn check_nothing_is_replaced(folder: &Path, layout: FolderLayout) -> Result<(), InputError> {
    let signs_of_a_run = [JOURNAL, botyard_bots::RESULTS_MARKER];
    if signs_of_a_run.iter().any(|name| folder.join(name).exists()) {
        return Ok(());
    }
    let replays = layout.stored_replays(folder);
    let others = layout.other_files().iter().map(|name| folder.join(name));
    let Some(file) = others.chain(replays).find(|file| file.is_file()) else { return Ok(()) };
    let cause = "this run would replace it; choose another folder, or delete it first";
    Err(InputError::new(cause).within(file.display()))
}

fn lock_journal(folder: &Path) -> io::Result<Journal> {
    let file =
        File::options().write(true).create(true).truncate(false).open(folder.join(JOURNAL))?;
    Journal::lock(file).map_err(|error| match error {
        TryLockError::WouldBlock => io::Error::other("another Botyard is using it"),
        TryLockError::Error(error) => error,
    })
}

/// Only a new folder is marked as holding results. An old one may hold files that a bot needs.
fn make_if_missing(path: &Path) -> io::Result<()> {
    if !path.exists() {
        fs::create_dir_all(path)?;
        File::create(path.join(botyard_bots::RESULTS_MARKER))?;
    }
    Ok(())
}
