//! A folder's `results.jsonl`: a line for each match, which is only ever added to.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use botyard_core::InputError;
use serde::Serialize;
use serde::de::DeserializeOwned;

const NAME: &str = "results.jsonl";

/// While this lives, no other Botyard can write to the folder.
pub struct Journal {
    path: PathBuf,
    file: File,
}

impl Journal {
    pub fn lock(folder: &Path) -> Result<Self, InputError> {
        let path = folder.join(NAME);
        let open = || {
            // A folder that was there already may also hold files that a bot needs.
            if !folder.exists() {
                fs::create_dir_all(folder)?;
                File::create(folder.join(botyard_bots::RESULTS_MARKER))?;
            }
            let file = File::options().append(true).create(true).open(&path)?;
            file.try_lock().map(|()| file).map_err(|error| match error {
                TryLockError::WouldBlock => io::Error::other("another Botyard is using it"),
                TryLockError::Error(error) => error,
            })
        };
        Ok(Self { file: open().map_err(|error| unusable(folder, &error))?, path })
    }

    /// Shows `earlier` each line, and makes ready for the next. It may refuse one, with a cause.
    pub fn resume<T: DeserializeOwned>(
        &mut self,
        earlier: impl FnMut(T) -> Result<(), String>,
    ) -> Result<(), InputError> {
        match read(&self.path, earlier)? {
            Tail::Whole => Ok(()),
            Tail::CutAfter(bytes) => self.file.set_len(bytes),
            Tail::Unended => self.file.write_all(b"\n"),
        }
        .map_err(|error| unusable(&self.path, &error))
    }

    /// Likewise, for a folder that may still be written to.
    pub fn peek<T: DeserializeOwned>(
        folder: &Path,
        each: impl FnMut(T) -> Result<(), String>,
    ) -> Result<(), InputError> {
        read(&folder.join(NAME), each).map(drop)
    }

    pub fn append(&mut self, record: &impl Serialize) -> anyhow::Result<()> {
        let line = serde_json::to_string(record)? + "\n";
        self.file.write_all(line.as_bytes()).with_context(|| self.complaint())
    }

    pub fn sync(&self) -> anyhow::Result<()> {
        self.file.sync_data().with_context(|| self.complaint())
    }

    fn complaint(&self) -> String {
        format!("cannot record a result in {}", self.path.display())
    }
}

enum Tail {
    Whole,
    /// A crash has cut the last line short.
    CutAfter(u64),
    /// An editor has dropped the last newline.
    Unended,
}

fn read<T: DeserializeOwned>(
    path: &Path,
    mut each: impl FnMut(T) -> Result<(), String>,
) -> Result<Tail, InputError> {
    let mut reader = BufReader::new(File::open(path).map_err(|error| unusable(path, &error))?);
    let (mut line, mut number, mut whole_bytes) = (Vec::new(), 0, 0);
    loop {
        line.clear();
        if reader.read_until(b'\n', &mut line).map_err(|error| unusable(path, &error))? == 0 {
            return Ok(Tail::Whole);
        }
        number += 1;
        let blame = |cause| InputError::new(cause).on_line(number).within(path.display());
        let is_last = !line.ends_with(b"\n");
        match serde_json::from_slice(&line) {
            Ok(record) => each(record).map_err(blame)?,
            // A power cut leaves zeros.
            Err(error) if is_last && (error.is_eof() || line.ends_with(b"\0")) => {
                return Ok(Tail::CutAfter(whole_bytes));
            }
            Err(_) if line.trim_ascii().is_empty() => {}
            Err(error) => return Err(blame(format!("this is not a match's result: {error}"))),
        }
        if is_last {
            return Ok(Tail::Unended);
        }
        whole_bytes += line.len() as u64;
    }
}

fn unusable(path: &Path, error: &io::Error) -> InputError {
    InputError::new(format!("cannot use it: {error}")).within(path.display())
}
