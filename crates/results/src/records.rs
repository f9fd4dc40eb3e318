//! Reading the records of a results folder, which another Botyard may still be adding to.

use std::fmt::Display;
use std::fs::File;
use std::path::{Path, PathBuf};

use botyard_core::InputError;
use serde::de::DeserializeOwned;

use crate::error::unusable;
use crate::layout::JOURNAL;
use crate::{JournalError, JournalReader};

/// A folder's journal, with how far it has been read.
pub struct Records {
    path: PathBuf,
    reader: JournalReader,
}

impl Records {
    pub fn open(folder: &Path) -> Result<Self, InputError> {
        let path = folder.join(JOURNAL);
        let file = File::open(&path).map_err(|error| unusable(&path, &error))?;
        Ok(Self { path, reader: JournalReader::new(file) })
    }

    /// Shows `accept` each record that has not been read yet. It may refuse one.
    pub fn read_new<Record: DeserializeOwned, Cause: Display>(
        &mut self,
        mut accept: impl FnMut(Record) -> Result<(), Cause>,
    ) -> Result<(), InputError> {
        let Self { path, reader } = self;
        reader.catch_up().map_err(|error| unusable(path, &error))?;
        let error_on = |line, cause| InputError::new(cause).on_line(line).within(path.display());
        loop {
            match reader.next_record() {
                Ok(Some(record)) => {
                    accept(record).map_err(|cause| error_on(reader.line(), cause.to_string()))?;
                }
                Ok(None) => return Ok(()),
                Err(JournalError::Unreadable(error)) => return Err(unusable(path, &error)),
                Err(JournalError::Damaged { line, cause }) => {
                    return Err(error_on(line, format!("this is not a match's result: {cause}")));
                }
            }
        }
    }

    pub(crate) fn into_reader(self) -> JournalReader {
        self.reader
    }
}
