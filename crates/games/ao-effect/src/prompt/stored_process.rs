//! A process on disk: all that has happened to it, a line each, from which it can be rebuilt.

use std::fs::{self, File, TryLockError};
use std::io::{BufRead, BufReader, Seek, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;

use anyhow::Context;
use botyard_aos::{Id, VmInput};
use botyard_core::{InputError, Seed};
use serde::{Deserialize, Serialize};

use crate::rules::Account;
use crate::wire::new_key;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Header {
    format: u32,
    pub name: String,
    /// The secret behind its id.
    pub key: String,
    pub seed: Seed,
}

#[derive(Serialize, Deserialize)]
enum Line {
    /// Its standing in the arena that runs on this machine.
    Account(Account),
    #[serde(untagged)]
    VmInput(VmInput),
}

pub struct Journal {
    file: File,
    /// `None` if it is not kept.
    path: Option<PathBuf>,
    pub header: Header,
    pub is_new: bool,
    pub account: Option<Account>,
    /// The time of its latest stimulus.
    pub now: u64,
}

fn folder() -> anyhow::Result<PathBuf> {
    let chosen = std::env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
    let data = chosen.or_else(|| Some(std::env::home_dir()?.join(".local/share")));
    Ok(data.context("there is no home folder to keep the process in")?.join("botyard/aos"))
}

fn open_locked(name: &str) -> anyhow::Result<(File, PathBuf)> {
    let is_plain = |it: char| it.is_alphanumeric() || "-_. ".contains(it);
    if !(1..=40).contains(&name.chars().count()) || !name.chars().all(is_plain) {
        let cause = "a process's name has 1 to 40 letters, digits, spaces, dots, - and _";
        return Err(InputError::new(cause).into());
    }
    let path = folder()?.join(format!("{name}.jsonl"));
    // It holds the key, so it is for its owner's eyes only.
    let open = || {
        fs::create_dir_all(path.with_file_name("")).and_then(|()| {
            File::options().read(true).append(true).create(true).mode(0o600).open(&path)
        })
    };
    let file = open().with_context(|| format!("cannot keep the process in {}", path.display()))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            anyhow::bail!("the process `{name}` is open elsewhere; give this one another name")
        }
        locked => locked?,
    }
    Ok((file, path))
}

impl Journal {
    /// One without a name is not kept. Its id follows from the seed, so that a script can be a test.
    pub fn open(name: Option<&str>, is_fresh: bool, seed: Seed) -> anyhow::Result<Self> {
        let (mut file, path) = match name {
            Some(name) => open_locked(name).map(|(file, path)| (file, Some(path)))?,
            None => (tempfile::tempfile()?, None),
        };
        let is_new = is_fresh || file.metadata()?.len() == 0;
        let header = if is_new {
            let key = if name.is_some() {
                new_key()
            } else {
                Id::of_secret(&seed.0.to_le_bytes()).to_string()
            };
            let header = Header {
                format: FORMAT,
                name: name.unwrap_or("aos").to_owned(),
                key,
                seed: seed.for_seat(usize::MAX),
            };
            file.set_len(0)?;
            file.write_all((serde_json::to_string(&header)? + "\n").as_bytes())?;
            header
        } else {
            let first =
                BufReader::new(&file).lines().next().and_then(Result::ok).unwrap_or_default();
            let header =
                serde_json::from_str(&first).ok().filter(|it: &Header| it.format == FORMAT);
            header.ok_or_else(|| damaged(path.as_ref(), 1))?
        };
        Ok(Self { file, path, header, is_new, account: None, now: 0 })
    }

    pub fn id(&self) -> Id {
        Id::of_secret(self.header.key.as_bytes())
    }

    pub fn is_kept(&self) -> bool {
        self.path.is_some()
    }

    pub fn history_file(&self) -> Option<PathBuf> {
        self.path.as_ref().map(|path| path.with_extension("history"))
    }

    /// Shows `relive` every stimulus so far, some at a time.
    pub async fn read(
        &mut self,
        mut relive: impl AsyncFnMut(&[VmInput]) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        const AT_A_TIME: usize = 500;
        self.file.rewind()?;
        let (mut reader, mut line, mut stimuli) =
            (BufReader::new(&self.file), Vec::new(), Vec::new());
        let mut whole_bytes = reader.skip_until(b'\n')?;
        for number in 2.. {
            line.clear();
            reader.read_until(b'\n', &mut line)?;
            if !line.ends_with(b"\n") {
                break;
            }
            whole_bytes += line.len();
            match serde_json::from_slice(&line).map_err(|_| damaged(self.path.as_ref(), number))? {
                Line::Account(account) => self.account = Some(account),
                Line::VmInput(stimulus) => {
                    self.now = self.now.max(stimulus.at());
                    stimuli.push(stimulus);
                }
            }
            if stimuli.len() == AT_A_TIME {
                relive(&std::mem::take(&mut stimuli)).await?;
            }
        }
        // A crash may have cut the last line short.
        self.file.set_len(whole_bytes as u64)?;
        self.file.seek(std::io::SeekFrom::End(0))?;
        relive(&stimuli).await
    }

    pub fn append(&mut self, entries: &[impl Serialize]) -> anyhow::Result<()> {
        let mut lines = Vec::new();
        for entry in entries {
            serde_json::to_writer(&mut lines, entry)?;
            lines.push(b'\n');
        }
        self.file.write_all(&lines).context("cannot save the process")
    }

    pub fn note_account(&mut self, account: Option<Account>) -> anyhow::Result<()> {
        let Some(account) = account.filter(|it| Some(it) != self.account.as_ref()) else {
            return Ok(());
        };
        self.account = Some(account.clone());
        self.append(&[Line::Account(account)])
    }
}

fn damaged(path: Option<&PathBuf>, line: usize) -> InputError {
    let cause = "this is not a process as this Botyard saves it; --fresh starts over";
    InputError {
        origin: path.map(|it| it.display().to_string()),
        ..InputError::new(cause).on_line(line)
    }
}
