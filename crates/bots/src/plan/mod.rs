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
use crate::files::listed;
use crate::languages::{Launch, Recognition};
use crate::{Game, PrepareError, Protocol};

/// A folder on the disk, or an archive in memory.
pub trait Files {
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
    pub build: Option<Step>,
    pub start: Start,
    pub author: Author,
}

#[derive(Debug, Clone)]
pub enum Start {
    /// Without a protocol, that is found by trying.
    Program(Step, Option<Protocol>),
    Lua {
        main: String,
        line: Option<Line>,
    },
}

/// Who has made a plan.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Author {
    /// The bot's author, in `bot.toml`.
    Manifest,
    /// The user, with `--run`.
    User,
    /// Botyard, which says here what it has recognised.
    Botyard(String),
}

#[derive(Debug, Clone)]
pub struct Step {
    pub command: CommandLine,
    pub line: Option<Line>,
}

/// A line of a `bot.toml`.
#[derive(Debug, Clone)]
pub struct Line {
    file: String,
    number: usize,
}

impl Line {
    pub fn blame(&self, cause: impl fmt::Display) -> InputError {
        InputError::new(cause).within(&self.file).on_line(self.number)
    }
}

/// Points an error in the input to the line that has led to it, if one has.
pub fn blame(line: Option<&Line>, error: PrepareError) -> PrepareError {
    match (line, error) {
        (Some(line), PrepareError::Input(error)) => line.blame(error).into(),
        (_, error) => error,
    }
}

impl Plan {
    fn new(root: &Path, start: Start, author: Author) -> Self {
        let root = root.to_owned();
        Self { root, workdir: PathBuf::new(), name: None, build: None, start, author }
    }

    /// `shown` is what the user calls the files.
    pub fn of(layout: Layout, files: &dyn Files, shown: &str, game: &dyn Game) -> Result<Self> {
        match layout {
            Layout::Manifest(path) => manifest::read(files, &path, shown, game),
            Layout::Command { root, command } => {
                let start = Start::Program(Step { command, line: None }, None);
                Ok(Self::new(&root, start, Author::User))
            }
            Layout::Recognised { root, recognition } => Ok(Self::recognised(&root, recognition)),
            Layout::Zip(_) => {
                Err(InputError::new("it holds only zip files within zip files").into())
            }
        }
    }

    fn recognised(root: &Path, recognition: Recognition) -> Self {
        let author = Author::Botyard(recognition.to_string());
        let reading = recognition.reading;
        let step = |command| Step { command, line: None };
        let start = match reading.launch {
            Launch::Program(command) => Start::Program(step(command), None),
            Launch::Lua(main) => Start::Lua { main, line: None },
        };
        let workdir = reading.workdir.strip_prefix(root).expect("the root lies above").to_owned();
        Self { workdir, build: reading.build.map(step), ..Self::new(root, start, author) }
    }

    /// A sentence on what Botyard has found, unless that goes without saying.
    pub fn finding(&self) -> Option<String> {
        match &self.author {
            Author::Botyard(sentence) => Some(sentence.clone()),
            _ if self.root == Path::new("") => None,
            _ => Some(format!("found the bot in {}/", listed([&self.root]))),
        }
    }

    pub fn run(&self) -> Option<&Step> {
        match &self.start {
            Start::Program(step, _) => Some(step),
            Start::Lua { .. } => None,
        }
    }

    /// The paths within `root` that may name the file which starts the bot.
    pub fn started_files(&self) -> Vec<PathBuf> {
        let words = match &self.start {
            Start::Program(step, _) => step.command.file_words().collect(),
            Start::Lua { main, .. } => vec![main.as_str()],
        };
        words.into_iter().map(|word| self.workdir.join(word.trim_start_matches("./"))).collect()
    }

    /// The folder within `root` that a build of Botyard's own devising expects to find empty.
    pub fn output_folder(&self) -> Option<PathBuf> {
        let is_devised = self.build.is_some() && self.author != Author::Manifest;
        is_devised.then(|| self.workdir.join(crate::languages::OUTPUT_FOLDER))
    }
}
