//! A file in which a bot may start, and the commands that build and start it from there.

use std::path::{Path, PathBuf};

use botyard_link::CommandLine;

use crate::files::stem_of;

/// Where the builds that Botyard devises put their results.
pub const OUTPUT_FOLDER: &str = ".botyard/build";
/// The program that such a build makes.
pub const PROGRAM: &str =
    if cfg!(windows) { ".botyard/build/bot.exe" } else { ".botyard/build/bot" };

/// A file in which a program starts, with the way to build and start that program.
#[derive(Debug, Clone)]
pub struct EntryPoint {
    /// The name of the language, for a message.
    pub language: &'static str,
    pub file: PathBuf,
    pub likelihood: Likelihood,
    /// The folder in which the commands run.
    pub workdir: PathBuf,
    pub build: Option<CommandLine>,
    pub launch: Launch,
}

/// How a recognised bot is started.
#[derive(Debug, Clone)]
pub enum Launch {
    Program(CommandLine),
    /// The main file, within the working folder.
    Lua(String),
}

/// How surely a file is the bot's entry point, the surest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likelihood {
    /// The file is called `main`, or a project file names it.
    Main,
    /// The file has another name that people give to a bot.
    Usual,
    /// Nothing in the file's name speaks for it.
    Possible,
}

impl Likelihood {
    pub fn by_name(path: &Path) -> Self {
        const USUAL: [&str; 10] =
            ["bot", "mybot", "hive", "agent", "player", "app", "server", "index", "run", "start"];
        let stem = stem_of(path).to_lowercase().replace(['_', '-'], "");
        match stem.as_str() {
            "main" => Self::Main,
            stem if USUAL.contains(&stem) => Self::Usual,
            _ => Self::Possible,
        }
    }
}

impl EntryPoint {
    /// Makes an entry point that needs no build.
    pub fn new(language: &'static str, file: &Path, workdir: &Path, run: CommandLine) -> Self {
        Self {
            language,
            file: file.to_owned(),
            likelihood: Likelihood::by_name(file),
            workdir: workdir.to_owned(),
            build: None,
            launch: Launch::Program(run),
        }
    }

    /// Makes an entry point whose build writes [`PROGRAM`].
    pub fn compiled(
        language: &'static str,
        file: &Path,
        workdir: &Path,
        build: Vec<String>,
    ) -> Self {
        let entry_point = Self::new(language, file, workdir, CommandLine::of([PROGRAM]));
        Self { build: Some(CommandLine::of(build)), ..entry_point }
    }

    pub fn is_lua(&self) -> bool {
        matches!(self.launch, Launch::Lua(_))
    }
}
