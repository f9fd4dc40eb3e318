//! Finding the bot among the files that were handed in.

use std::path::{Path, PathBuf};

use botyard_core::InputError;
use botyard_link::CommandLine;
use itertools::Itertools;

use super::{Files, MANIFEST, manifest};
use crate::Game;
use crate::error::Result;
use crate::files::{folder_of, has_extension, listed};
use crate::languages::{self, Recognition};

/// A learning platform may pack a student's zip file into one of its own.
pub const MOST_ZIP_LEVELS: usize = 2;
const TOP: &str = "";

/// Where the bot lies, and what says how to start it.
#[derive(Debug)]
pub enum Layout {
    Manifest {
        root: PathBuf,
    },
    /// The user's `--run`.
    Command {
        root: PathBuf,
        command: CommandLine,
    },
    Recognised {
        root: PathBuf,
        recognition: Recognition,
    },
    /// The bot is still packed.
    Zip(PathBuf),
}

impl Layout {
    /// `run` is how the user starts bots that have no `bot.toml`.
    pub fn find(files: &dyn Files, game: &dyn Game, run: Option<&CommandLine>) -> Result<Self> {
        let paths = files.paths();
        if paths.contains(&Path::new(MANIFEST)) {
            return Ok(Self::Manifest { root: TOP.into() });
        }
        let top = common_folder(&paths).ok_or_else(|| InputError::new("it holds no files"))?;
        let started_in = run.and_then(|command| folder_with_its_file(command, &paths));
        if started_in.as_deref() != Some(Path::new(TOP))
            && let Some(root) = manifest_below(files, &paths, game)?
        {
            return Ok(Self::Manifest { root });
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
        let recognition = languages::recognise(files, game)?.ok_or_else(|| no_bot(&paths, game))?;
        let workdir = &recognition.reading.workdir;
        let root =
            top.ancestors().find(|above| workdir.starts_with(above)).expect("all have a top");
        Ok(Self::Recognised { root: root.to_owned(), recognition })
    }

    /// The bot's own folder.
    pub fn root(&self) -> &Path {
        match self {
            Self::Manifest { root }
            | Self::Command { root, .. }
            | Self::Recognised { root, .. } => root,
            Self::Zip(_) => Path::new(TOP),
        }
    }

    /// Whether the bot was recognised as Lua, which needs no program.
    pub fn is_recognised_as_lua(&self) -> bool {
        matches!(self, Self::Recognised { recognition, .. } if recognition.is_lua())
    }
}

/// The deepest folder that holds all the files.
fn common_folder(paths: &[&Path]) -> Option<PathBuf> {
    let holds_all = |folder: &&Path| paths.iter().all(|path| path.starts_with(folder));
    folder_of(paths.first()?).ancestors().find(holds_all).map(Path::to_owned)
}

/// The highest folder in which the file that the command names exists.
fn folder_with_its_file(command: &CommandLine, paths: &[&Path]) -> Option<PathBuf> {
    command.file_words().find_map(|word| {
        let file = Path::new(word.trim_start_matches("./"));
        let found = paths.iter().filter(|path| !word.is_empty() && path.ends_with(file));
        let highest = found.min_by_key(|path| path.iter().count())?;
        highest.ancestors().nth(file.iter().count()).map(Path::to_owned)
    })
}

/// As much of `top` as the command does not mention.
fn wrapping_folders(top: &Path, command: &CommandLine) -> PathBuf {
    let text = command.to_string();
    let names = Vec::from_iter(text.split([' ', '/', '.', ':', '=', '\'']));
    top.iter().take_while(|folder| !names.iter().any(|name| folder == name)).collect()
}

/// The folder of the one `bot.toml` that counts, if there is any.
fn manifest_below(files: &dyn Files, paths: &[&Path], game: &dyn Game) -> Result<Option<PathBuf>> {
    let manifests = paths.iter().filter(|path| path.ends_with(MANIFEST));
    let mut roots = Vec::<&Path>::new();
    for folder in manifests.map(|path| folder_of(path)).sorted() {
        if roots.last().is_none_or(|above| !folder.starts_with(above)) {
            roots.push(folder);
        }
    }
    let (others, own): (Vec<&Path>, Vec<&Path>) =
        roots.iter().partition(|root| manifest::is_for_another_game(files, root, game));
    let root = match (&own[..], &others[..]) {
        ([], []) => return Ok(None),
        ([root], _) | ([], [root, ..]) => *root,
        _ => return Err(languages::ambiguous(own.iter().map(|root| root.join(MANIFEST))).into()),
    };
    // A `main.py` further up may be the bot, and this one only its sparring partner.
    let is_above = |path: &&&Path| root.starts_with(folder_of(path)) && folder_of(path) != root;
    match paths.iter().filter(is_above).find(|path| languages::is_main_file(path)) {
        Some(main) => Err(languages::ambiguous([main.to_path_buf(), root.join(MANIFEST)]).into()),
        None => Ok(Some(root.to_owned())),
    }
}

fn no_bot(paths: &[&Path], game: &dyn Game) -> InputError {
    let found = listed(paths);
    let has = |extensions: &[&str]| paths.iter().any(|path| has_extension(path, extensions));
    InputError::new(if has(&["lua"]) && !game.takes_scripts() {
        format!("{} has no Lua bots, and it holds only {found}", game.name())
    } else if paths.iter().any(|path| languages::is_source(path)) {
        format!(
            "no file in it starts a program ({found}); add a main file, or a {MANIFEST} with a \
             line such as run = \"python3 hive.py\""
        )
    } else if has(&["7z", "rar", "tar", "gz", "tgz"]) {
        format!("it holds only {found}, and Botyard unpacks only zip files")
    } else {
        format!(
            "it holds no bot, only {found}; a bot has a {MANIFEST}, or source code in Python, \
             JavaScript, Java, C, C++, Go or Rust"
        )
    })
}
