//! A folder's `results.jsonl`: a line for each match, which is only ever added to.

use std::fmt::Display;
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use botyard_core::InputError;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::WriteError;

const FILE_NAME: &str = "results.jsonl";

/// An open `results.jsonl`. While it lives, no other Botyard can write to the folder.
pub struct Journal {
    path: PathBuf,
    file: File,
}

/// The state in which the end of the file was found.
enum LastLine {
    Whole,
    /// A crash has cut the line short.
    CutShort {
        starts_at: u64,
    },
    /// An editor has dropped the newline.
    WithoutNewline,
}

impl Journal {
    pub fn lock(folder: &Path) -> io::Result<Self> {
        let path = folder.join(FILE_NAME);
        let file = File::options().append(true).create(true).open(&path)?;
        match file.try_lock() {
            Ok(()) => Ok(Self { path, file }),
            Err(TryLockError::WouldBlock) => Err(io::Error::other("another Botyard is using it")),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// Shows `accept` each record, and repairs the end of the file so that more can follow.
    pub fn resume<Record: DeserializeOwned, Cause: Display>(
        &mut self,
        accept: impl FnMut(Record) -> Result<(), Cause>,
    ) -> Result<(), InputError> {
        let repaired = match read_lines(&self.path, accept)? {
            LastLine::Whole => Ok(()),
            LastLine::CutShort { starts_at } => self.file.set_len(starts_at),
            LastLine::WithoutNewline => self.file.write_all(b"\n"),
        };
        repaired.map_err(|error| unusable(&self.path, &error))
    }

    /// Shows `accept` each record, without a lock and without changing the file.
    pub fn read<Record: DeserializeOwned, Cause: Display>(
        folder: &Path,
        accept: impl FnMut(Record) -> Result<(), Cause>,
    ) -> Result<(), InputError> {
        read_lines(&folder.join(FILE_NAME), accept)?;
        Ok(())
    }

    pub fn append(&mut self, record: &impl Serialize) -> Result<(), WriteError> {
        let line = serde_json::to_string(record).map_err(|error| self.error(error.into()))? + "\n";
        self.file.write_all(line.as_bytes()).map_err(|error| self.error(error))
    }

    pub fn sync(&self) -> Result<(), WriteError> {
        self.file.sync_data().map_err(|error| self.error(error))
    }

    fn error(&self, source: io::Error) -> WriteError {
        WriteError::Journal { path: self.path.clone(), source }
    }
}

fn read_lines<Record: DeserializeOwned, Cause: Display>(
    path: &Path,
    mut accept: impl FnMut(Record) -> Result<(), Cause>,
) -> Result<LastLine, InputError> {
    let file = File::open(path).map_err(|error| unusable(path, &error))?;
    let mut reader = BufReader::new(file);
    let mut line = Vec::new();
    let mut number = 0;
    let mut starts_at = 0;
    loop {
        line.clear();
        reader.read_until(b'\n', &mut line).map_err(|error| unusable(path, &error))?;
        if line.is_empty() {
            return Ok(LastLine::Whole);
        }
        number += 1;
        let error_here = |cause| InputError::new(cause).on_line(number).within(path.display());
        let lacks_newline = !line.ends_with(b"\n");
        match serde_json::from_slice(&line) {
            Ok(record) => accept(record).map_err(|cause| error_here(cause.to_string()))?,
            // A power cut leaves zeros.
            Err(error) if lacks_newline && (error.is_eof() || line.ends_with(b"\0")) => {
                return Ok(LastLine::CutShort { starts_at });
            }
            Err(_) if line.trim_ascii().is_empty() => {}
            Err(error) => return Err(error_here(format!("this is not a match's result: {error}"))),
        }
        if lacks_newline {
            return Ok(LastLine::WithoutNewline);
        }
        starts_at += line.len() as u64;
    }
}

/// The error for a results folder, or a file in it, that cannot be opened or read.
pub fn unusable(path: &Path, error: &io::Error) -> InputError {
    InputError::new(format!("cannot use it: {error}")).within(path.display())
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;
    use std::fs;

    use super::*;

    /// Resumes a journal that holds `text`, adds the record `[9]`, and gives the file's new text.
    fn after_resuming(text: &str) -> Result<String, InputError> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(FILE_NAME);
        fs::write(&path, text).unwrap();
        let mut journal = Journal::lock(folder.path()).unwrap();
        journal.resume(|_: [u32; 1]| Ok::<(), Infallible>(()))?;
        journal.append(&[9]).unwrap();
        Ok(fs::read_to_string(path).unwrap())
    }

    #[test]
    fn a_last_line_that_a_crash_has_cut_short_is_dropped() {
        assert_eq!(after_resuming("[1]\n[2").unwrap(), "[1]\n[9]\n");
        assert_eq!(after_resuming("[1]\n\0\0\0").unwrap(), "[1]\n[9]\n");
    }

    #[test]
    fn a_last_line_without_its_newline_is_kept() {
        assert_eq!(after_resuming("[1]\n[2]").unwrap(), "[1]\n[2]\n[9]\n");
    }

    #[test]
    fn a_damaged_line_in_the_middle_is_refused_with_its_number() {
        assert_eq!(after_resuming("[1]\n\n[2\n[3]\n").unwrap_err().line, Some(3));
    }

    #[test]
    fn only_one_writer_has_a_folder_at_a_time() {
        let folder = tempfile::tempdir().unwrap();
        let first = Journal::lock(folder.path()).unwrap();
        assert!(Journal::lock(folder.path()).is_err());
        drop(first);
        assert!(Journal::lock(folder.path()).is_ok());
    }
}
