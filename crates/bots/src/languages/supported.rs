//! The languages that Botyard recognises.

use std::path::Path;

use super::entry_point::EntryPoint;
use super::project::Project;
use super::{c, go, java, javascript, lua, python, rust};
use crate::error::Result;
use crate::files::has_extension;

/// How to recognise the programs of one language.
pub struct Language {
    /// The extensions of the language's source files.
    pub extensions: &'static [&'static str],
    pub entry_points: fn(&Project) -> Result<Vec<EntryPoint>>,
}

pub const LANGUAGES: [Language; 7] = [
    Language { extensions: python::EXTENSIONS, entry_points: python::entry_points },
    Language { extensions: javascript::EXTENSIONS, entry_points: javascript::entry_points },
    Language { extensions: java::EXTENSIONS, entry_points: java::entry_points },
    Language { extensions: c::EXTENSIONS, entry_points: c::entry_points },
    Language { extensions: go::EXTENSIONS, entry_points: go::entry_points },
    Language { extensions: rust::EXTENSIONS, entry_points: rust::entry_points },
    Language { extensions: lua::EXTENSIONS, entry_points: lua::entry_points },
];

/// Finds a file's language by its extension.
pub fn language_of(path: &Path) -> Option<&'static Language> {
    LANGUAGES.iter().find(|language| has_extension(path, language.extensions))
}

/// Whether the file has the extension of a language that Botyard recognises.
pub fn is_source(path: &Path) -> bool {
    language_of(path).is_some()
}
