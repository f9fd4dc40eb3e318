//! The files and folders in which submissions come.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regex_lite::Regex;

use crate::error::Result;
use crate::files::{folder_of, has_extension, name_of, stem_of};
use crate::pattern::pattern;
use crate::platform::PlatformName;
use crate::snapshot::LinkPolicy;
use crate::source::{OpenedSource, Source};
use crate::{PrepareError, RESULTS_MARKER, is_ignored, languages};

const SPREADSHEETS: [&str; 5] = ["csv", "tsv", "xls", "xlsx", "ods"];

/// What a browser or a file manager adds to the name of a second copy.
static COPY_NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r" ?\(\d+\)$"));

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

    /// Follows a path that leads through a zip file, as the grades show them. It gives all that
    /// a platform has put beside that piece for the same student, or nothing if there is no piece.
    pub fn within_zip(shown: &Path) -> Result<Vec<Self>> {
        let Some(zip) = shown.ancestors().skip(1).map(Self::at).find(|above| above.path.is_file())
        else {
            return Ok(Vec::new());
        };
        let mut folder = zip;
        while folder.is_zip() || folder.path.is_dir() {
            let children = folder.opened()?.children()?;
            let Some(next) = children.iter().find(|child| shown.starts_with(&child.shown)) else {
                break;
            };
            if next.shown == shown {
                let author =
                    |piece: &Self| piece.platform_name().map(|name| (name.student, name.id));
                let is_wanted = |child: &&Self| {
                    child.shown == shown || author(next).is_some() && author(child) == author(next)
                };
                return Ok(children.iter().filter(is_wanted).cloned().collect());
            }
            folder = next.clone();
        }
        Ok(Vec::new())
    }

    /// Its own name, also if the user has named it as `.`.
    pub fn name(&self) -> String {
        match self.shown.file_name() {
            Some(_) => name_of(&self.shown),
            None => name_of(&self.path.canonicalize().unwrap_or_default()),
        }
    }

    /// Its name without an extension and the number of a copy.
    pub fn plain_name(&self) -> String {
        let name = self.name();
        let stem = if self.path.is_dir() { name } else { stem_of(Path::new(&name)) };
        let plain = COPY_NUMBER.replace(&stem, "");
        if plain.is_empty() { stem.clone() } else { plain.into_owned() }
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
    pub fn opened(&self) -> Result<Self> {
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
