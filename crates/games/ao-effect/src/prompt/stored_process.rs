//! A process on disk: a journal of all that has happened to it, from which it can be rebuilt.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use botyard_aos::{Id, VmInput};
use botyard_core::{InputError, Seed};
use botyard_link::system::private_file;
use botyard_results::{Journal, JournalError, JournalReader, data_folder};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::error::PromptError;
use crate::rules::Account;
use crate::wire::new_key;

/// The name of the process that a terminal opens when it is given none.
pub const DEFAULT_NAME: &str = "default";
const FORMAT: u32 = 1;
const MAX_NAME_CHARS: usize = 40;
/// How many inputs are read and replayed at a time.
const INPUTS_PER_BATCH: usize = 500;

/// The first record of the journal.
#[derive(Serialize, Deserialize)]
pub struct ProcessHeader {
    format: u32,
    pub name: String,
    /// The secret from which the process's id follows.
    pub key: String,
    pub seed: Seed,
}

/// Each later record of the journal.
#[derive(Serialize, Deserialize)]
enum ProcessRecord {
    /// The process's account in the arena that runs on this machine.
    Account(Account),
    #[serde(untagged)]
    Input(VmInput),
}

/// The user's process as it is stored. While this lives, no other prompt can open the process.
pub struct StoredProcess {
    journal: Journal,
    /// The journal's file; `None` for a process that is not kept after the prompt ends.
    path: Option<PathBuf>,
    pub header: ProcessHeader,
    pub is_new: bool,
    /// The account that was stored last.
    pub account: Option<Account>,
    /// The time of the latest input that was replayed.
    pub now: u64,
}

impl ProcessHeader {
    fn new(name: Option<&str>, seed: Seed) -> Self {
        let key = match name {
            Some(_) => new_key(),
            // Its id follows from the seed, so that a script can be a test.
            None => Id::of_secret(&seed.0.to_le_bytes()).to_string(),
        };
        let name = name.unwrap_or("aos").to_owned();
        Self { format: FORMAT, name, key, seed: seed.for_seat(usize::MAX) }
    }
}

impl StoredProcess {
    /// Opens the process of this name, or makes it. A process without a name is not kept.
    pub fn open(name: Option<&str>, is_fresh: bool, seed: Seed) -> Result<Self, PromptError> {
        let path = name.map(path_of).transpose()?;
        let file = match &path {
            Some(path) => open_private(path)
                .map_err(|cause| PromptError::CannotKeep { path: path.clone(), cause })?,
            None => tempfile::tempfile()?,
        };
        let mut journal = Journal::lock(file).map_err(|error| match error {
            TryLockError::WouldBlock => {
                PromptError::OpenElsewhere { name: name.unwrap_or_default().to_owned() }
            }
            TryLockError::Error(error) => PromptError::Io(error),
        })?;
        let is_new = is_fresh || journal.is_empty()?;
        let header = if is_new {
            let header = ProcessHeader::new(name, seed);
            journal.clear()?;
            journal.append([&header])?;
            header
        } else {
            match journal.reader()?.next_record::<ProcessHeader>() {
                Ok(Some(header)) if header.format == FORMAT => header,
                _ => return Err(damaged(path.as_deref(), 1).into()),
            }
        };
        Ok(Self { journal, path, header, is_new, account: None, now: 0 })
    }

    pub fn id(&self) -> Id {
        Id::of_secret(self.header.key.as_bytes())
    }

    /// The name of the process, unless it is the default one.
    pub fn own_name(&self) -> Option<&str> {
        if self.header.name == DEFAULT_NAME { None } else { Some(&self.header.name) }
    }

    pub fn is_kept(&self) -> bool {
        self.path.is_some()
    }

    /// The file of the lines that were typed at this process.
    pub fn history_file(&self) -> Option<PathBuf> {
        self.path.as_ref().map(|path| path.with_extension("history"))
    }

    /// Shows `handle` every input so far, some at a time, and makes the journal ready for more.
    pub async fn replay(
        &mut self,
        mut handle: impl AsyncFnMut(&[VmInput]) -> Result<(), PromptError>,
    ) -> Result<(), PromptError> {
        let mut reader = self.journal.reader()?;
        let _header: Option<IgnoredAny> = self.next_record(&mut reader)?;
        let mut inputs = Vec::new();
        while let Some(record) = self.next_record(&mut reader)? {
            match record {
                ProcessRecord::Account(account) => self.account = Some(account),
                ProcessRecord::Input(input) => {
                    self.now = self.now.max(input.at());
                    inputs.push(input);
                }
            }
            if inputs.len() == INPUTS_PER_BATCH {
                handle(&inputs).await?;
                inputs.clear();
            }
        }
        self.journal.repair(reader)?;
        handle(&inputs).await
    }

    fn next_record<Record: DeserializeOwned>(
        &self,
        reader: &mut JournalReader,
    ) -> Result<Option<Record>, PromptError> {
        reader.next_record().map_err(|error| match error {
            JournalError::Unreadable(error) => error.into(),
            JournalError::Damaged { line, .. } => damaged(self.path.as_deref(), line).into(),
        })
    }

    pub fn save_inputs(&mut self, inputs: &[VmInput]) -> Result<(), PromptError> {
        self.journal.append(inputs).map_err(PromptError::CannotSave)
    }

    /// Stores the account, if it has changed.
    pub fn save_account(&mut self, account: Account) -> Result<(), PromptError> {
        if self.account.as_ref() == Some(&account) {
            return Ok(());
        }
        self.account = Some(account.clone());
        self.journal.append([ProcessRecord::Account(account)]).map_err(PromptError::CannotSave)
    }
}

fn path_of(name: &str) -> Result<PathBuf, PromptError> {
    let is_allowed = |character: char| character.is_alphanumeric() || "-_. ".contains(character);
    let has_legal_length = (1..=MAX_NAME_CHARS).contains(&name.chars().count());
    if !has_legal_length || !name.chars().all(is_allowed) {
        let cause = format!(
            "a process's name has 1 to {MAX_NAME_CHARS} letters, digits, spaces, dots, - and _"
        );
        return Err(InputError::new(cause).into());
    }
    let folder = data_folder().ok_or(PromptError::NoHomeFolder)?;
    Ok(folder.join("aos").join(format!("{name}.jsonl")))
}

/// The file holds the process's key, so only its owner may read it.
fn open_private(path: &Path) -> io::Result<File> {
    fs::create_dir_all(path.with_file_name(""))?;
    private_file().read(true).write(true).create(true).truncate(false).open(path)
}

fn damaged(path: Option<&Path>, line: usize) -> InputError {
    let cause = "this is not a process as this Botyard saves it; --fresh starts over";
    let origin = path.map(|path| path.display().to_string());
    InputError { origin, ..InputError::new(cause).on_line(line) }
}
