//! Finding the bot among the files that were handed in.

use std::io;
use std::path::{Path, PathBuf};

use botyard_core::InputError;
use botyard_link::CommandLine;
use itertools::Itertools;

use super::manifest::{self, MANIFEST};
use crate::error::Result;
use crate::file_tree::FileTree;
use crate::files::{
    WINDOWS_PROGRAMS, folder_of, has_extension, is_called, list_for_message, path_in,
};
use crate::languages::{self, Recognition};
use crate::{TargetGame, names};

/// How many zip files within a source are unpacked. A learning platform may pack a student's zip
/// file into one of its own.
pub const MOST_ZIP_LEVELS: usize = 2;
/// The path of the folder that was handed in, within itself.
const TOP: &str = "";

/// Where the bot lies, and what says how to start it.
#[derive(Debug)]
pub enum Layout {
    /// The `bot.toml` at this path says how to start the bot.
    Manifest(PathBuf),
    /// The user's `--run` starts the bot in the folder `root`.
    Command { root: PathBuf, command: CommandLine },
    /// Botyard has recognised the bot in the folder `root` by its language.
    Recognised { root: PathBuf, recognition: Recognition },
    /// The bot is still packed in the zip file at this path.
    Zip(PathBuf),
}

impl Layout {
    /// Finds the bot among some files. `run` is how the user starts bots that have no `bot.toml`.
    pub fn find(
        files: &dyn FileTree,
        game: &dyn TargetGame,
        run: Option<&CommandLine>,
    ) -> Result<Self> {
        let paths = files.paths();
        if let Some(manifest) = manifests(&paths).find(|path| folder_of(path) == Path::new(TOP)) {
            return Ok(Self::Manifest(manifest.to_owned()));
        }
        let top = common_folder(&paths).ok_or_else(|| InputError::new("it holds no files"))?;
        check_one_submission(&paths)?;
        let started_in = run.and_then(|command| folder_with_its_file(command, &paths));
        if started_in.as_deref() != Some(Path::new(TOP))
            && let Some(manifest) = manifest_below(files, &paths, game)?
        {
            return Ok(Self::Manifest(manifest));
        }
        let zips = Vec::from_iter(paths.iter().filter(|path| has_extension(path, &["zip"])));
        if let [zip] = zips[..]
            && started_in.is_none()
            && !paths.iter().any(|path| languages::is_source(path))
        {
            return Ok(Self::Zip(zip.to_path_buf()));
        }
        if let Some(command) = run.cloned() {
            let root = started_in.unwrap_or_else(|| wrapping_folders(&top, &command));
            return Ok(Self::Command { root, command });
        }
        let found = languages::recognise(files, game)?;
        let mut recognition = found.ok_or_else(|| no_bot(&paths, game))?;
        recognition.passed_over.extend(zips.into_iter().map(|zip| zip.to_path_buf()));
        let workdir = &recognition.entry_point.workdir;
        let root = top.ancestors().find(|above| workdir.starts_with(above));
        let root = root.expect("every path starts with the empty one");
        Ok(Self::Recognised { root: root.to_owned(), recognition })
    }

    /// Gives the bot's own folder.
    pub fn root(&self) -> &Path {
        match self {
            Self::Manifest(path) => folder_of(path),
            Self::Command { root, .. } | Self::Recognised { root, .. } => root,
            Self::Zip(_) => Path::new(TOP),
        }
    }

    /// Whether the bot was recognised as Lua, which needs no program.
    pub fn is_recognised_as_lua(&self) -> bool {
        matches!(self, Self::Recognised { recognition, .. } if recognition.entry_point.is_lua())
    }
}

/// Finds the deepest folder that holds all the files.
fn common_folder(paths: &[&Path]) -> Option<PathBuf> {
    let holds_all = |folder: &&Path| paths.iter().all(|path| path.starts_with(folder));
    folder_of(paths.first()?).ancestors().find(holds_all).map(Path::to_owned)
}

/// Finds the highest folder in which the file that the command names exists.
fn folder_with_its_file(command: &CommandLine, paths: &[&Path]) -> Option<PathBuf> {
    command.file_words().find_map(|word| {
        let file = path_in(word);
        let found = paths.iter().filter(|path| !word.is_empty() && path.ends_with(file));
        let highest = found.min_by_key(|path| path.iter().count())?;
        highest.ancestors().nth(file.iter().count()).map(Path::to_owned)
    })
}

/// Gives as much of `top` as the command does not mention.
fn wrapping_folders(top: &Path, command: &CommandLine) -> PathBuf {
    let text = command.to_string();
    let names = Vec::from_iter(text.split([' ', '/', '\\', '.', ':', '=', '\'']));
    top.iter().take_while(|folder| !names.iter().any(|name| folder == name)).collect()
}

/// Finds all the manifests. Within a folder, one with the exact name comes first.
fn manifests<'a>(paths: &[&'a Path]) -> impl Iterator<Item = &'a Path> {
    let found = paths.iter().copied().filter(|path| is_called(path, MANIFEST));
    found.sorted_by_key(|path| (folder_of(path), !path.ends_with(MANIFEST)))
}

/// Finds the one `bot.toml` in a subfolder that counts, if there is any.
fn manifest_below(
    files: &dyn FileTree,
    paths: &[&Path],
    game: &dyn TargetGame,
) -> Result<Option<PathBuf>> {
    let mut highest = Vec::<&Path>::new();
    for path in manifests(paths) {
        if highest.last().is_none_or(|above| !path.starts_with(folder_of(above))) {
            highest.push(path);
        }
    }
    let mut for_this_game = highest.clone();
    for_this_game.retain(|path| !manifest::is_for_another_game(files, path, game));
    if for_this_game.len() > 1 {
        return Err(languages::ambiguous(for_this_game).into());
    }
    // One for another game is taken if there is no other, and reading it then says what is wrong.
    let Some(&manifest) = for_this_game.first().or(highest.first()) else { return Ok(None) };
    // It may be a kept copy of the starter kit, or a sparring partner.
    let folders = highest.iter().map(|path| folder_of(path)).collect();
    match languages::likely_bots(&FilesOutside { files, folders }, game)?.first() {
        None => Ok(Some(manifest.to_owned())),
        Some(_) if languages::is_auxiliary(manifest) => Ok(None),
        Some(entry) => Err(languages::ambiguous([entry, manifest]).into()),
    }
}

/// The files that lie in none of these folders.
struct FilesOutside<'a> {
    files: &'a dyn FileTree,
    folders: Vec<&'a Path>,
}

impl FileTree for FilesOutside<'_> {
    fn paths(&self) -> Vec<&Path> {
        let mut paths = self.files.paths();
        paths.retain(|path| !self.folders.iter().any(|folder| path.starts_with(folder)));
        paths
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.files.read(path)
    }
}

/// Moodle packs a whole class into one zip file.
fn check_one_submission(paths: &[&Path]) -> std::result::Result<(), InputError> {
    let students = paths.iter().filter_map(|path| names::student_in(path)).unique().count();
    if students > 1 {
        return Err(InputError::new(format!(
            "it holds the submissions of {students} students. Unpack it if it is a zip file, and \
             name them all, as in FOLDER/*. `botyard grade` takes it as it is"
        )));
    }
    Ok(())
}

/// Makes the error for files in which no bot was found.
fn no_bot(paths: &[&Path], game: &dyn TargetGame) -> InputError {
    let found = list_for_message(paths);
    let has = |extensions: &[&str]| paths.iter().any(|path| has_extension(path, extensions));
    let cause = if has(&["lua"]) && !game.takes_scripts() {
        format!("{} has no Lua bots, and it holds only {found}", game.name())
    } else if paths.iter().any(|path| languages::is_source(path)) {
        format!(
            "no file in it starts a program ({found}); add a main file, or a {MANIFEST} with a \
             line such as run = \"python3 hive.py\""
        )
    } else if has(&WINDOWS_PROGRAMS) {
        format!(
            "it holds only {found}; name a program as run:COMMAND or stdio:COMMAND, or in a \
             {MANIFEST}"
        )
    } else if has(&["7z", "rar", "tar", "gz", "tgz"]) {
        format!("it holds only {found}, and Botyard unpacks only zip files; pack the bot as one")
    } else {
        format!(
            "it holds no bot, only {found}; a bot has a {MANIFEST}, or source code in Python, \
             JavaScript, Java, C, C++, Go or Rust"
        )
    };
    InputError::new(cause)
}
