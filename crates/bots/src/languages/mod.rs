//! Recognising a bot that has no `bot.toml`, by the usual entry points of its language.
//!
//! Each language gives every way to read the files. [`choose`] takes one, or names the rivals.

mod c;
mod choose;
mod go;
mod io_signs;
mod java;
mod javascript;
mod lua;
mod project;
mod python;
mod rust;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use botyard_link::CommandLine;

pub use c::HEADER_EXTENSIONS;
pub use choose::ambiguous;
use project::Project;
pub use project::is_auxiliary;

use crate::Game;
use crate::error::Result;
use crate::files::{self, has_extension, list_for_message, stem_of};
use crate::plan::FileTree;
use crate::snapshot::{LinkPolicy, Listing};

/// Where the builds that Botyard devises put their results.
pub const OUTPUT_FOLDER: &str = ".botyard/build";
const PROGRAM: &str = ".botyard/build/bot";

struct Language {
    extensions: &'static [&'static str],
    entry_points: fn(&Project) -> Result<Vec<EntryPoint>>,
}

const LANGUAGES: [Language; 7] = [
    Language { extensions: python::EXTENSIONS, entry_points: python::entry_points },
    Language { extensions: javascript::EXTENSIONS, entry_points: javascript::entry_points },
    Language { extensions: java::EXTENSIONS, entry_points: java::entry_points },
    Language { extensions: c::EXTENSIONS, entry_points: c::entry_points },
    Language { extensions: go::EXTENSIONS, entry_points: go::entry_points },
    Language { extensions: rust::EXTENSIONS, entry_points: rust::entry_points },
    Language { extensions: lua::EXTENSIONS, entry_points: lua::entry_points },
];

/// One way to take the files for a bot.
#[derive(Debug, Clone)]
pub struct EntryPoint {
    pub language: &'static str,
    /// The file in which the program starts.
    pub entry: PathBuf,
    pub likelihood: Likelihood,
    /// Where its commands run.
    pub workdir: PathBuf,
    pub build: Option<CommandLine>,
    pub launch: Launch,
}

#[derive(Debug, Clone)]
pub enum Launch {
    Program(CommandLine),
    /// The main file, within the working folder.
    Lua(String),
}

/// How surely a file is the entry point, the surest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likelihood {
    /// It is called `main`, or a project file names it.
    Main,
    /// It has another name that people give to a bot.
    Usual,
    Possible,
}

impl Likelihood {
    fn by_name(path: &Path) -> Self {
        const USUAL: [&str; 10] =
            ["bot", "mybot", "hive", "agent", "player", "app", "server", "index", "run", "start"];
        match stem_of(path).to_lowercase().replace(['_', '-'], "").as_str() {
            "main" => Self::Main,
            stem if USUAL.contains(&stem) => Self::Usual,
            _ => Self::Possible,
        }
    }
}

impl EntryPoint {
    fn new(language: &'static str, entry: &Path, workdir: &Path, run: CommandLine) -> Self {
        Self {
            language,
            entry: entry.to_owned(),
            likelihood: Likelihood::by_name(entry),
            workdir: workdir.to_owned(),
            build: None,
            launch: Launch::Program(run),
        }
    }

    /// For a build that writes [`PROGRAM`].
    fn compiled(language: &'static str, entry: &Path, workdir: &Path, build: Vec<String>) -> Self {
        let entry_point = Self::new(language, entry, workdir, CommandLine::of([PROGRAM]));
        Self { build: Some(CommandLine::of(build)), ..entry_point }
    }
}

/// The reading that was chosen.
#[derive(Debug)]
pub struct Recognition {
    pub entry_point: EntryPoint,
    /// Other files that could have been the entry point.
    pub passed_over: Vec<PathBuf>,
}

impl Recognition {
    pub fn is_lua(&self) -> bool {
        matches!(self.entry_point.launch, Launch::Lua(_))
    }
}

impl fmt::Display for Recognition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let EntryPoint { language, entry, .. } = &self.entry_point;
        write!(f, "recognised a {language} bot that starts in {}", list_for_message([entry]))?;
        if !self.passed_over.is_empty() {
            write!(
                f,
                " (not in {}; a bot.toml can say otherwise)",
                list_for_message(&self.passed_over)
            )?;
        }
        Ok(())
    }
}

pub fn recognise(files: &dyn FileTree, game: &dyn Game) -> Result<Option<Recognition>> {
    let project = Project::of(files);
    choose::choose(&project, entry_points(&project, game)?)
}

/// The entry point of a program among these files that looks like a bot, if there is one.
pub fn likely_bot(files: &dyn FileTree, game: &dyn Game) -> Result<Option<PathBuf>> {
    let project = Project::of(files);
    let candidates = choose::Candidate::all(&project, &entry_points(&project, game)?)?;
    let likely =
        candidates.into_iter().find(|candidate| candidate.communicates && !candidate.is_auxiliary);
    Ok(likely.map(|candidate| candidate.entry_point.entry))
}

fn entry_points(project: &Project, game: &dyn Game) -> Result<Vec<EntryPoint>> {
    let mut entry_points = Vec::new();
    for language in &LANGUAGES {
        entry_points.extend((language.entry_points)(project)?);
    }
    entry_points.retain(|entry_point| {
        game.takes_scripts() || !matches!(entry_point.launch, Launch::Lua(_))
    });
    Ok(entry_points)
}

pub fn is_source(path: &Path) -> bool {
    LANGUAGES.iter().any(|language| has_extension(path, language.extensions))
}

/// Whether the code in a folder has the words of a program that opens a port.
pub fn uses_sockets(folder: &Path) -> bool {
    let Ok(listing) = Listing::of_folder(folder, LinkPolicy::Keep) else { return false };
    let project = Project::of(&listing);
    let mut sources =
        LANGUAGES.iter().flat_map(|language| project.with_extension(language.extensions));
    sources.any(|path| project.text(path).is_ok_and(|code| io_signs::uses_sockets(&code)))
}

/// The name under which a single file plays. A learning platform or a browser may have changed its
/// own into one that the language cannot take.
pub fn name_for_lone_file(path: &Path, read: impl FnOnce() -> Vec<u8>) -> PathBuf {
    if !is_source(path) {
        return files::name_of(path).into();
    }
    let stem = stem_of(path);
    let is_plain = stem.starts_with(|first: char| first.is_ascii_alphabetic())
        && stem.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-".contains(letter));
    let stem = if has_extension(path, &["java"]) {
        java::main_class(&files::to_code(&read())).unwrap_or_else(|| "Main".to_owned())
    } else if is_plain && !stem.ends_with("_test") {
        stem
    } else {
        "main".to_owned()
    };
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    format!("{stem}.{extension}").into()
}

/// The files beside a single source file that it seems to use.
pub fn siblings_used_by(file: &Path) -> Vec<PathBuf> {
    let code = files::to_code(&files::read_small(file).unwrap_or_default());
    let words = io_signs::words_of(&code);
    let beside = fs::read_dir(files::folder_of(file)).into_iter().flatten().flatten();
    let names = beside.map(|entry| PathBuf::from(entry.file_name()));
    let is_used = |name: &PathBuf| {
        let is_alike = name.extension() == file.extension() || has_extension(name, &["h", "hpp"]);
        let stem = stem_of(name);
        is_alike
            && Likelihood::by_name(name) != Likelihood::Main
            && stem != stem_of(file)
            && words.contains(stem.as_str())
    };
    names.filter(is_used).collect()
}
