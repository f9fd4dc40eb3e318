//! Telling a folder or a zip file that holds a class from one that holds a single bot.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use botyard_core::text::printable;
use itertools::Itertools;
use regex_lite::Regex;

use crate::error::Result;
use crate::file_tree::FileTree;
use crate::files::{folder_of, has_extension, is_called, name_of};
use crate::languages::{self, Likelihood};
use crate::pattern::pattern;
use crate::platform::{PlatformName, classroom_prefix};
use crate::snapshot::{LinkPolicy, Listing};
use crate::source::{OpenedSource, Source};
use crate::{MANIFEST, PrepareError, RESULTS_MARKER, TargetGame, is_ignored};

/// How deep a class may lie in what the user has named.
const MOST_LEVELS: usize = 4;
const SPREADSHEETS: [&str; 5] = ["csv", "tsv", "xls", "xlsx", "ods"];
const ARCHIVES: [&str; 5] = ["zip", "rar", "7z", "gz", "tgz"];

/// The end of a name such as `v2`, `hive_v2.py` or `hive-final`. Its group is the extension.
static VERSION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)(?:^|[-_ ])(?:(?:v|version|try)[-_ ]?\d+|final|new|old)(\.\w+)?$")
});

/// A file or a folder that belongs to one student.
#[derive(Clone)]
pub struct Piece {
    /// Where it lies on the disk.
    pub path: PathBuf,
    /// Its path for the user, which may lead through a zip file.
    pub shown: PathBuf,
    /// The unpacked zip file that it lies in.
    pub archive: Option<Arc<OpenedSource>>,
}

impl Piece {
    pub fn at(path: &Path) -> Self {
        Self { path: path.to_owned(), shown: path.to_owned(), archive: None }
    }

    /// Its own name, also if the user has named it as `.`.
    pub fn name(&self) -> String {
        match self.shown.file_name() {
            Some(_) => name_of(&self.shown),
            None => name_of(&self.path.canonicalize().unwrap_or_default()),
        }
    }

    pub fn is_zip(&self) -> bool {
        has_extension(&self.path, &["zip"]) && !self.path.is_dir()
    }

    /// Whether it could hold a bot by itself, or be a part of one's code.
    pub fn may_hold_code(&self) -> bool {
        self.path.is_dir() || self.is_zip() || languages::is_source(&self.path)
    }

    /// Whether it is what a teacher keeps beside the submissions, and a pattern takes in.
    pub fn is_clutter(&self, own_files: &[PathBuf]) -> bool {
        let is_own = self.path.canonicalize().is_ok_and(|path| own_files.contains(&path));
        let is_table = has_extension(&self.path, &SPREADSHEETS) && self.platform_name().is_none();
        is_own
            || is_table
            || self.path.file_name().is_some_and(is_ignored)
            || self.path.join(RESULTS_MARKER).exists()
    }

    /// Whether the user has named a folder above it, in which nothing else may hold code.
    pub fn is_alone_in_its_folder(&self) -> bool {
        let neighbours = Self::at(folder_of(&self.path)).children().unwrap_or_default();
        folder_of(&self.shown).file_name().is_some()
            && neighbours.iter().filter(|piece| piece.may_hold_code()).count() == 1
    }

    pub fn platform_name(&self) -> Option<PlatformName> {
        let name = self.name();
        PlatformName::of_moodle(&name).or_else(|| PlatformName::of_canvas(&name))
    }

    /// Gives the folder with its contents, which is unpacked if this is a zip file.
    fn opened(&self) -> Result<Self> {
        if !self.is_zip() {
            return Ok(self.clone());
        }
        let archive = Source::Zip(self.path.clone()).open(LinkPolicy::Keep)?;
        let OpenedSource::Unpacked(entry) = &archive else { unreachable!("a zip is unpacked") };
        Ok(Self { path: entry.folder(), shown: self.shown.clone(), archive: Some(archive.into()) })
    }

    /// What lies in this folder, in the order of the names.
    pub fn children(&self) -> Result<Vec<Self>> {
        let unreadable = |error| PrepareError::reading(self.shown.display(), &error);
        let mut children = Vec::new();
        for entry in fs::read_dir(&self.path).map_err(unreadable)? {
            let path = entry.map_err(unreadable)?.path();
            let name = name_of(&path);
            // A link in a zip file could lead to any file of this machine.
            let is_packed_link = self.archive.is_some() && path.is_symlink();
            if !name.starts_with('.') && !is_packed_link {
                let archive = self.archive.clone();
                children.push(Self { path, shown: self.shown.join(name), archive });
            }
        }
        children.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(children)
    }
}

/// A search for students' files in what the user has named.
pub struct ClassSearch<'a> {
    pub game: &'a dyn TargetGame,
    /// The full paths of the command's own files, which are no submissions.
    pub own_files: &'a [PathBuf],
}

impl ClassSearch<'_> {
    /// Gives the pieces of the class that `named` holds, or else `named` itself. It is one of
    /// `peers` things that are named side by side.
    pub fn pieces_of(&self, named: Piece, peers: usize) -> Result<Vec<Piece>> {
        match self.class_in(&named, peers, MOST_LEVELS) {
            Ok(Some(pieces)) => {
                let shown = named.shown.to_string_lossy();
                tracing::info!("{} holds the submissions of a class", printable(&shown));
                Ok(pieces)
            }
            // Among others, it is a student's, whose page will say what is wrong with it.
            Err(error) if error.is_the_bots_fault() && peers > 1 => Ok(vec![named]),
            Err(error) => Err(error.within(&named.shown.to_string_lossy())),
            Ok(None) => Ok(vec![named]),
        }
    }

    fn class_in(&self, piece: &Piece, peers: usize, levels: usize) -> Result<Option<Vec<Piece>>> {
        let can_hold_files = piece.path.is_dir() || piece.is_zip();
        if !can_hold_files || piece.platform_name().is_some() || levels == 0 {
            return Ok(None);
        }
        let folder = piece.opened()?;
        let mut children = folder.children()?;
        children.retain(|child| !child.is_clutter(self.own_files));
        if let [only] = &children[..]
            && let Some(pieces) = self.class_in(only, peers, levels - 1)?
        {
            return Ok(Some(pieces));
        }
        if !self.is_class(&folder, &children, peers)? {
            return Ok(None);
        }
        let mut pieces = Vec::new();
        for child in &children {
            // A course may have a folder for each of its groups.
            match self.class_in(child, children.len(), levels - 1) {
                Ok(Some(group)) => pieces.extend(group),
                Err(error) if !error.is_the_bots_fault() => return Err(error),
                Ok(None) | Err(_) => pieces.push(child.clone()),
            }
        }
        Ok(Some(pieces))
    }

    /// Without a platform's names, a class has more bots than it has peers. So a student's two
    /// versions, in one of twenty folders, are not taken for two students.
    fn is_class(&self, folder: &Piece, children: &[Piece], peers: usize) -> Result<bool> {
        if children.is_empty() || children.iter().any(|child| is_called(&child.path, MANIFEST)) {
            return Ok(false);
        }
        let is_from_moodle = |child: &Piece| PlatformName::of_moodle(&child.name()).is_some();
        if children.iter().any(is_from_moodle) || classroom_prefix(&folder.name()).is_some() {
            return Ok(true);
        }
        let is_like_a_project = children.iter().any(is_part_of_a_project);
        let from_canvas = children.iter().filter_map(Piece::platform_name).count();
        if 2 * from_canvas > children.len() && !is_like_a_project {
            return Ok(true);
        }
        // A project may have its own zip file and an old version beside its code.
        let most_in_one_bot = if is_like_a_project { peers + 2 } else { peers };
        if children.len() <= most_in_one_bot {
            return Ok(false);
        }
        match Listing::of_folder(&folder.path, LinkPolicy::Keep) {
            Ok(listing) => Ok(self.count_bots(&listing)? > most_in_one_bot),
            // It is too large to be one bot, or one of its parts cannot be read.
            Err(error) if error.is_the_bots_fault() => Ok(!is_like_a_project),
            Err(error) => Err(error),
        }
    }

    /// Counts the files and folders at the top that have a bot of their own. Versions of one
    /// bot count once.
    fn count_bots(&self, listing: &Listing) -> Result<usize> {
        let mut starts = languages::likely_bots(listing, self.game)?;
        for path in listing.paths() {
            let is_a_bot = is_called(path, MANIFEST) || has_extension(path, &ARCHIVES);
            if is_a_bot && !languages::is_auxiliary(path) {
                starts.push(path.to_owned());
            }
        }
        let tops = starts.iter().filter_map(|path| path.iter().next());
        Ok(tops.unique_by(|top| VERSION.replace(&top.to_string_lossy(), "$1").into_owned()).count())
    }
}

/// Whether it has a name that a bot's own files have, and students do not.
fn is_part_of_a_project(piece: &Piece) -> bool {
    let has_usual_name = Likelihood::by_name(&piece.path) != Likelihood::Possible;
    piece.name() == "src" || has_usual_name && piece.may_hold_code()
}
