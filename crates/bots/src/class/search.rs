//! Telling a folder or a zip file that holds a class from one that holds a single bot.

use std::path::PathBuf;
use std::sync::LazyLock;

use botyard_core::text::printable;
use botyard_link::CommandLine;
use itertools::Itertools;
use regex_lite::Regex;

use super::pieces::Piece;
use crate::error::Result;
use crate::file_tree::FileTree;
use crate::files::{has_extension, is_called, path_in};
use crate::languages::{self, Likelihood};
use crate::pattern::pattern;
use crate::platform::{PlatformName, classroom_prefix};
use crate::snapshot::{LinkPolicy, Listing};
use crate::{MANIFEST, TargetGame};

/// How deep a class may lie in what the user has named.
const MOST_LEVELS: usize = 4;
const ARCHIVES: [&str; 5] = ["zip", "rar", "7z", "gz", "tgz"];

/// The end of a name such as `v2`, `hive_v2.py` or `hive-final`. Its group is the extension.
static VERSION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)(?:^|[-_ ])(?:(?:v|version|try)[-_ ]?\d{1,2}|final|new|old)(\.\w+)?$")
});

/// A search for students' files in what the user has named.
pub struct ClassSearch<'a> {
    pub game: &'a dyn TargetGame,
    /// The full paths of the command's own files, which are no submissions.
    pub own_files: Vec<PathBuf>,
    /// How the user starts bots that have no `bot.toml`.
    pub run: Option<&'a CommandLine>,
    /// Whether a roster has a student of this name, id or login.
    pub is_listed: &'a dyn Fn(&str) -> bool,
}

impl ClassSearch<'_> {
    /// Gives the pieces of the class that `named` holds, or else `named` itself. It is one of
    /// `peers` things that are named side by side.
    pub(super) fn pieces_of(&self, named: Piece, peers: usize) -> Result<Vec<Piece>> {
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
        let is_one_students =
            piece.platform_name().is_some() || (self.is_listed)(&piece.plain_name());
        if !can_hold_files || is_one_students || levels == 0 {
            return Ok(None);
        }
        let folder = piece.opened()?;
        let mut children = folder.children()?;
        children.retain(|child| !child.is_clutter(&self.own_files));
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
        if !is_like_a_project && self.are_listed_students(children) {
            return Ok(true);
        }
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

    /// Whether these pieces, or those in these folders, are called after students. A single one
    /// must be a whole submission, as a student may give her name to one file of her project.
    fn are_listed_students(&self, pieces: &[Piece]) -> bool {
        let is_listed =
            |piece: &Piece| piece.may_hold_code() && (self.is_listed)(&piece.plain_name());
        if let Ok(only) = pieces.iter().filter(|piece| piece.may_hold_code()).exactly_one() {
            return is_listed(only) && !languages::is_source(&only.path);
        }
        let inner = pieces.iter().flat_map(|piece| piece.children().unwrap_or_default());
        let listed = pieces.iter().cloned().chain(inner).filter(is_listed);
        listed.unique_by(Piece::plain_name).count() > 1
    }

    /// Counts the files and folders at the top that have a bot of their own. Versions of one
    /// bot count once.
    fn count_bots(&self, listing: &Listing) -> Result<usize> {
        let mut starts = languages::likely_bots(listing, self.game)?;
        for path in listing.paths() {
            let mut started = self.run.iter().flat_map(|command| command.file_words());
            let is_started = started.any(|word| !word.is_empty() && path.ends_with(path_in(word)));
            let is_a_bot =
                is_started || is_called(path, MANIFEST) || has_extension(path, &ARCHIVES);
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
    piece.name() == "src" || has_usual_name && piece.may_hold_code() && !piece.is_zip()
}
