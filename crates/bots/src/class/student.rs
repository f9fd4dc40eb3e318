//! Whose a file or a folder is, going by its name.

use std::collections::HashSet;
use std::path::Path;

use botyard_core::text::{printable, shorten, without_colours};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::pieces::Piece;
use crate::files::{folder_of, name_of};
use crate::languages::Likelihood;
use crate::platform::{PlatformName, classroom_prefix};

const MAX_NAME_CHARS: usize = 100;

/// The author of a submission.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Student {
    pub name: String,
    /// What the learning platform knows the student by: a number, or a login at GitHub.
    pub id: Option<String>,
}

impl Student {
    pub(super) fn called(name: &str) -> Self {
        Self { name: full_name(name), id: None }
    }
}

/// A person's name on one line, and with the same code points whichever system it comes from.
pub fn full_name(text: &str) -> String {
    let text = without_colours(text);
    let is_gap = |character: char| character.is_whitespace() || character.is_control();
    let words = text.split(is_gap).filter(|word| !word.is_empty()).join(" ");
    shorten(&printable(&String::from_iter(words.nfc())), MAX_NAME_CHARS)
}

/// A piece with its student.
pub struct OwnedPiece {
    pub piece: Piece,
    pub student: Student,
    /// What a platform has called it, if one has.
    pub platform: Option<PlatformName>,
}

/// Finds the student of each piece.
pub fn with_students(pieces: Vec<Piece>) -> Vec<OwnedPiece> {
    let context = Neighbours::of(&pieces);
    let with_student = |piece: Piece| {
        let platform = context.platform_name(&piece);
        let student = match &platform {
            Some(name) => Student { id: name.id.clone(), ..Student::called(&name.student) },
            None => context.student_of(&piece),
        };
        OwnedPiece { piece, student, platform }
    };
    pieces.into_iter().map(with_student).collect()
}

/// What all the pieces' names together say about each one.
struct Neighbours {
    /// Pairs of numbers that look like Canvas's for a student and a file, but that several have.
    false_uploads: HashSet<(String, String)>,
    /// The start that the names of cloned repositories share.
    repository_prefix: Option<String>,
    /// The name that most pieces have, such as `hive`, so that their folders tell them apart.
    common_name: Option<String>,
}

impl Neighbours {
    fn of(pieces: &[Piece]) -> Self {
        let names = pieces.iter().unique_by(|piece| piece.plain_name());
        let uploads = names.filter_map(|piece| upload_of(&piece.platform_name()?));
        let repositories = pieces.iter().filter(|piece| piece.path.join(".git").exists());
        let places = pieces.iter().map(|piece| (piece.plain_name(), folder_of(&piece.shown)));
        let counts = places.unique().counts_by(|(name, _)| name);
        let common = counts.into_iter().find(|&(_, count)| count > 1 && 2 * count > pieces.len());
        let are_alone = |name: &String| {
            pieces
                .iter()
                .filter(|piece| piece.plain_name() == *name)
                .all(Piece::is_alone_in_its_folder)
        };
        Self {
            false_uploads: uploads.duplicates().collect(),
            repository_prefix: shared_prefix(&Vec::from_iter(repositories.map(Piece::name))),
            common_name: common.map(|(name, _)| name).filter(are_alone),
        }
    }

    fn platform_name(&self, piece: &Piece) -> Option<PlatformName> {
        let is_false = |name: &PlatformName| {
            upload_of(name).is_some_and(|upload| self.false_uploads.contains(&upload))
        };
        let own = piece.platform_name().filter(|name| !is_false(name));
        own.or_else(|| {
            let mut folders = folder_of(&piece.shown).iter().rev();
            let of_folder = folders.find_map(|name| PlatformName::of_moodle(name.to_str()?))?;
            Some(PlatformName { file: Some(piece.name()), ..of_folder })
        })
    }

    fn student_of(&self, piece: &Piece) -> Student {
        let name = piece.plain_name();
        let full_path = std::path::absolute(&piece.shown).unwrap_or_default();
        let folder = name_of(folder_of(&full_path));
        let of_repository = self.repository_prefix.as_deref();
        let prefix = classroom_prefix(folder.trim_end_matches(".zip")).or(of_repository);
        if let Some(login) = prefix.and_then(|prefix| name.strip_prefix(prefix)) {
            return Student { id: Some(full_name(login)), ..Student::called(login) };
        }
        let is_a_programs_name = Likelihood::by_name(Path::new(&name)) != Likelihood::Possible;
        let is_nobodys = self.common_name.as_ref() == Some(&name)
            || is_a_programs_name && piece.is_alone_in_its_folder();
        Student::called(if is_nobodys { &folder } else { &name })
    }
}

fn upload_of(name: &PlatformName) -> Option<(String, String)> {
    name.id.clone().zip(name.upload.clone())
}

/// The longest start of two or more names that ends in a hyphen.
fn shared_prefix(names: &[String]) -> Option<String> {
    let [first, _, ..] = names else { return None };
    let mut starts = first.rmatch_indices('-').map(|(hyphen, _)| &first[..=hyphen]);
    let is_shared =
        |start: &&str| names.iter().all(|name| name.starts_with(start) && name.len() > start.len());
    starts.find(is_shared).map(str::to_owned)
}
