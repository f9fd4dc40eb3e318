//! Making submissions of the files and folders that each student has handed in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use botyard_core::InputError;
use botyard_core::text::printable;
use itertools::Itertools;

use super::pieces::Piece;
use super::search::ClassSearch;
use super::student::{OwnedPiece, Student, with_students};
use super::submission::Submission;
use crate::argument::BotSpecKind;
use crate::error::Result;
use crate::file_tree::FileTree;
use crate::files::{folder_of, has_extension, is_called};
use crate::snapshot::{LinkPolicy, Listing};
use crate::source::Source;
use crate::{BotSpec, MANIFEST, is_source};

pub const MOST_SUBMISSIONS: usize = 2000;

/// Finds the submissions in what the user has named.
pub fn gather(arguments: &[String], search: &ClassSearch) -> Result<Vec<Submission>> {
    let mut submissions = Vec::new();
    let mut named = Vec::new();
    for argument in arguments.iter().unique() {
        let packed =
            Piece::within_zip(Path::new(argument)).map_err(|error| error.within(argument))?;
        if !packed.is_empty() {
            named.extend(packed);
            continue;
        }
        let spec = BotSpec::parse(argument, search.game)?;
        let is_path = matches!(
            spec.kind,
            BotSpecKind::LuaFile
                | BotSpecKind::Files(Source::Folder(_) | Source::Zip(_) | Source::File(_))
        );
        if is_path && !spec.is_named() {
            named.push(Piece::at(Path::new(spec.text)));
        } else {
            submissions.push(Submission::of_spec(spec));
        }
    }
    named.retain(|piece| !piece.is_clutter(&search.own_files));
    check_count(named.len())?;

    let peers = named.len() + submissions.len();
    let mut pieces = Vec::new();
    for piece in named {
        pieces.extend(search.pieces_of(piece, peers)?);
    }
    let pieces = pieces.into_iter().unique_by(|piece| std::path::absolute(&piece.path).ok());
    let pieces = without_strays(with_students(pieces.collect()));
    let by_student = pieces.into_iter().into_group_map_by(|owned| owned.student.clone());
    check_count(by_student.len())?;
    for (student, pieces) in by_student {
        submissions.extend(submissions_of(&student, pieces));
    }
    submissions.sort_by(|one, other| one.path.cmp(&other.path));
    Ok(submissions)
}

fn check_count(count: usize) -> std::result::Result<(), InputError> {
    if count > MOST_SUBMISSIONS {
        let cause = format!("a class may have {MOST_SUBMISSIONS} submissions, not {count}");
        return Err(InputError::new(cause));
    }
    Ok(())
}

/// Beside a platform's files, a document without such a name is the teacher's own.
fn without_strays(mut pieces: Vec<OwnedPiece>) -> Vec<OwnedPiece> {
    let has_platform = pieces.iter().any(|owned| owned.platform.is_some());
    pieces.retain(|OwnedPiece { piece, platform, .. }| {
        let is_stray = has_platform && platform.is_none() && !piece.may_hold_code();
        if is_stray {
            let shown = piece.shown.to_string_lossy();
            tracing::info!("leaving out {}, which is no submission", printable(&shown));
        }
        !is_stray
    });
    pieces
}

/// Each folder and zip file is a submission, and so are the loose files together. A report or a
/// picture beside a bot is none.
fn submissions_of(student: &Student, pieces: Vec<OwnedPiece>) -> Vec<Submission> {
    let mut groups: Vec<Vec<OwnedPiece>> = Vec::new();
    for owned in pieces.into_iter().flat_map(split_into_zips) {
        let joins =
            |group: &&mut Vec<OwnedPiece>| group.iter().all(|other| go_together(other, &owned));
        match groups.iter_mut().find(joins) {
            Some(group) => group.push(owned),
            None => groups.push(vec![owned]),
        }
    }
    if groups.len() > 1 {
        let (with_code, without): (Vec<_>, Vec<_>) =
            groups.into_iter().partition(|group| group.iter().any(|owned| has_code(&owned.piece)));
        groups =
            if with_code.is_empty() { without.into_iter().take(1).collect() } else { with_code };
    }
    groups.iter().map(|group| submission_of(student, group)).collect()
}

/// A student may have uploaded two zip files into one of Moodle's folders.
fn split_into_zips(owned: OwnedPiece) -> Vec<OwnedPiece> {
    let mut children = owned.piece.children().unwrap_or_default();
    children.retain(Piece::may_hold_code);
    let is_own_zip = |child: &Piece| child.is_zip() && !child.path.is_symlink();
    if children.len() < 2 || !children.iter().all(is_own_zip) {
        return vec![owned];
    }
    let OwnedPiece { student, platform, .. } = owned;
    let of_student =
        |piece| OwnedPiece { piece, student: student.clone(), platform: platform.clone() };
    children.into_iter().map(of_student).collect()
}

/// The name that a student gave a file, if a platform has handed that out by itself.
fn loose_name(owned: &OwnedPiece) -> Option<PathBuf> {
    let name = Path::new(owned.platform.as_ref()?.file.as_ref()?).file_name()?;
    let is_loose = !owned.piece.path.is_dir() && !owned.piece.is_zip();
    is_loose.then(|| name.into())
}

fn go_together(one: &OwnedPiece, other: &OwnedPiece) -> bool {
    let names = loose_name(one).zip(loose_name(other));
    names.is_some_and(|(one, other)| one != other)
        && folder_of(&one.piece.path) == folder_of(&other.piece.path)
}

fn has_code(piece: &Piece) -> bool {
    let is_code = |path: &Path| {
        is_source(path) || is_called(path, MANIFEST) || has_extension(path, &["zip", "jar"])
    };
    if !piece.path.is_dir() {
        return is_code(&piece.path);
    }
    let listing = Listing::of_folder(&piece.path, LinkPolicy::Keep);
    listing.map_or(true, |listing| listing.paths().into_iter().any(is_code))
}

fn submission_of(student: &Student, group: &[OwnedPiece]) -> Submission {
    let with_name = |owned: &OwnedPiece| Some((loose_name(owned)?, owned.piece.path.clone()));
    let loose_files = BTreeMap::from_iter(group.iter().filter_map(with_name));
    let first_code = group.iter().find(|owned| is_source(&owned.piece.path));
    let piece = &first_code.unwrap_or(&group[0]).piece;
    let source = if !loose_files.is_empty() {
        Source::Renamed(loose_files)
    } else if piece.path.is_dir() {
        Source::Folder(piece.path.clone())
    } else {
        Source::of_file(&piece.path)
    };
    let is_late =
        group.iter().any(|owned| owned.platform.as_ref().is_some_and(|name| name.is_late));
    Submission::of_piece(student.clone(), piece.clone(), source, is_late)
}
