//! A plan and its steps: the command that builds a bot, and the way to start it.

use std::fmt;
use std::path::{Path, PathBuf};

use botyard_core::InputError;
use botyard_link::{CommandLine, toolchain};

use crate::files::{list_for_message, path_in};
use crate::languages::OUTPUT_FOLDER;
use crate::{PrepareError, Protocol};

/// Where a bot lies among the files that were handed in, and how to build and start it.
#[derive(Debug, Clone)]
pub struct Plan {
    /// The bot's own folder, within what was handed in.
    pub root: PathBuf,
    /// The folder in which the bot's commands run, within `root`.
    pub workdir: PathBuf,
    /// The name in the bot's `bot.toml`.
    pub name: Option<String>,
    pub build: Option<PlanCommand>,
    pub start: StartMethod,
    pub origin: PlanOrigin,
}

/// How a bot is started.
#[derive(Debug, Clone)]
pub enum StartMethod {
    Program {
        run: PlanCommand,
        /// The protocol that the `bot.toml` states. Without one, it is found by trying.
        protocol: Option<Protocol>,
    },
    Lua {
        /// The main file, within the working folder.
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
    /// Botyard, which has recognised the bot's language.
    Recognised {
        /// The sentence that tells the user what was recognised.
        description: String,
    },
}

/// The command that builds a bot, or the one that starts it.
#[derive(Debug, Clone)]
pub struct PlanCommand {
    pub command: CommandLine,
    /// The line of the `bot.toml` that holds the command, if it comes from one.
    pub line: Option<ManifestLine>,
}

/// A line of a `bot.toml`.
#[derive(Debug, Clone)]
pub struct ManifestLine {
    /// The file's path as the user knows it.
    pub file: String,
    pub number: usize,
}

impl ManifestLine {
    /// Makes an error that points to this line.
    pub fn error_at(&self, cause: impl fmt::Display) -> InputError {
        InputError::new(cause).within(&self.file).on_line(self.number)
    }
}

/// Points an error in the input to the line that has led to it, if one has.
pub fn locate_error(line: Option<&ManifestLine>, error: PrepareError) -> PrepareError {
    if let Some(line) = line
        && let PrepareError::Input(cause) = &error
    {
        return line.error_at(cause).into();
    }
    error
}

impl Plan {
    /// Makes a plan without a build, whose command runs in `root`.
    pub(super) fn new(root: &Path, start: StartMethod, origin: PlanOrigin) -> Self {
        let root = root.to_owned();
        Self { root, workdir: PathBuf::new(), name: None, build: None, start, origin }
    }

    /// Gives a sentence on what Botyard has found, unless that goes without saying.
    pub fn describe_discovery(&self) -> Option<String> {
        if let PlanOrigin::Recognised { description } = &self.origin {
            return Some(description.clone());
        }
        if self.root == Path::new("") {
            return None;
        }
        Some(format!("found the bot in {}/", list_for_message([&self.root])))
    }

    /// Gives the command that starts the bot, or `None` for a Lua bot.
    pub fn run(&self) -> Option<&PlanCommand> {
        match &self.start {
            StartMethod::Program { run, .. } => Some(run),
            StartMethod::Lua { .. } => None,
        }
    }

    /// Gives the paths within `root` that may name the file which starts the bot.
    pub fn started_files(&self) -> Vec<PathBuf> {
        let words = match &self.start {
            StartMethod::Program { run, .. } => run.command.file_words().collect(),
            StartMethod::Lua { main, .. } => vec![main.as_str()],
        };
        let names = words.into_iter().flat_map(toolchain::file_names_of);
        names.map(|name| self.workdir.join(path_in(&name))).collect()
    }

    /// Gives the folder within `root` that a build of Botyard's own devising expects to find empty.
    pub fn output_folder(&self) -> Option<PathBuf> {
        let is_devised = self.build.is_some() && self.origin != PlanOrigin::Manifest;
        is_devised.then(|| self.workdir.join(OUTPUT_FOLDER))
    }
}
