//! How to build and start the bot that some files hold.

mod layout;
mod manifest;

use std::path::{Path, PathBuf};
use std::{fmt, io};

use botyard_core::InputError;
use botyard_link::CommandLine;

pub use layout::{Layout, MOST_ZIP_LEVELS};
pub use manifest::MANIFEST;

use crate::error::Result;
use crate::files::list_for_message;
use crate::languages::{Launch, Recognition};
use crate::{Game, PrepareError, Protocol};

/// A folder on the disk, or an archive in memory.
pub trait FileTree {
    /// Of the files and links, without what lies in `node_modules`.
    fn paths(&self) -> Vec<&Path>;

    /// For a small file.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;
}

#[derive(Debug, Clone)]
pub struct Plan {
    /// The bot's own folder, within what was handed in.
    pub root: PathBuf,
    /// Where its commands run, within `root`.
    pub workdir: PathBuf,
    pub name: Option<String>,
    pub build: Option<PlanCommand>,
    pub start: StartMethod,
    pub origin: PlanOrigin,
}

#[derive(Debug, Clone)]
pub enum StartMethod {
    /// Without a protocol, that is found by trying.
    Program(PlanCommand, Option<Protocol>),
    Lua {
        main: String,
        line: Option<ManifestLine>,
    },
}

/// Who has made a plan.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PlanOrigin {
    /// The bot's author, in `bot.toml`.
    Manifest,
    /// The user, with `--run`.
    User,
    /// Botyard, which says here what it has recognised.
    Botyard(String),
}

#[derive(Debug, Clone)]
pub struct PlanCommand {
    pub command: CommandLine,
    pub line: Option<ManifestLine>,
}

/// A line of a `bot.toml`.
#[derive(Debug, Clone)]
pub struct ManifestLine {
    file: String,
    number: usize,
}

impl ManifestLine {
    pub fn error_at(&self, cause: impl fmt::Display) -> InputError {
        InputError::new(cause).within(&self.file).on_line(self.number)
    }
}

/// Points an error in the input to the line that has led to it, if one has.
pub fn locate_error(line: Option<&ManifestLine>, error: PrepareError) -> PrepareError {
    match (line, error) {
        (Some(line), PrepareError::Input(error)) => line.error_at(error).into(),
        (_, error) => error,
    }
}

impl Plan {
    fn new(root: &Path, start: StartMethod, origin: PlanOrigin) -> Self {
        let root = root.to_owned();
        Self { root, workdir: PathBuf::new(), name: None, build: None, start, origin }
    }

    /// `shown` is what the user calls the files.
    pub fn of(layout: Layout, files: &dyn FileTree, shown: &str, game: &dyn Game) -> Result<Self> {
        match layout {
            Layout::Manifest(path) => manifest::read(files, &path, shown, game),
            Layout::Command { root, command } => {
                let start = StartMethod::Program(PlanCommand { command, line: None }, None);
                Ok(Self::new(&root, start, PlanOrigin::User))
            }
            Layout::Recognised { root, recognition } => Ok(Self::recognised(&root, recognition)),
            Layout::Zip(_) => {
                Err(InputError::new("it holds only zip files within zip files").into())
            }
        }
    }

    fn recognised(root: &Path, recognition: Recognition) -> Self {
        let origin = PlanOrigin::Botyard(recognition.to_string());
        let entry_point = recognition.entry_point;
        let step = |command| PlanCommand { command, line: None };
        let start = match entry_point.launch {
            Launch::Program(command) => StartMethod::Program(step(command), None),
            Launch::Lua(main) => StartMethod::Lua { main, line: None },
        };
        let workdir =
            entry_point.workdir.strip_prefix(root).expect("the root lies above").to_owned();
        Self { workdir, build: entry_point.build.map(step), ..Self::new(root, start, origin) }
    }

    /// A sentence on what Botyard has found, unless that goes without saying.
    pub fn finding(&self) -> Option<String> {
        match &self.origin {
            PlanOrigin::Botyard(sentence) => Some(sentence.clone()),
            _ if self.root == Path::new("") => None,
            _ => Some(format!("found the bot in {}/", list_for_message([&self.root]))),
        }
    }

    pub fn run(&self) -> Option<&PlanCommand> {
        match &self.start {
            StartMethod::Program(step, _) => Some(step),
            StartMethod::Lua { .. } => None,
        }
    }

    /// The paths within `root` that may name the file which starts the bot.
    pub fn started_files(&self) -> Vec<PathBuf> {
        let words = match &self.start {
            StartMethod::Program(step, _) => step.command.file_words().collect(),
            StartMethod::Lua { main, .. } => vec![main.as_str()],
        };
        words.into_iter().map(|word| self.workdir.join(word.trim_start_matches("./"))).collect()
    }

    /// The folder within `root` that a build of Botyard's own devising expects to find empty.
    pub fn output_folder(&self) -> Option<PathBuf> {
        let is_devised = self.build.is_some() && self.origin != PlanOrigin::Manifest;
        is_devised.then(|| self.workdir.join(crate::languages::OUTPUT_FOLDER))
    }
}
