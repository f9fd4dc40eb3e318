//! A bot that comes as a single source file.

use std::fs;
use std::path::{Path, PathBuf};

use super::entry_point::Likelihood;
use super::supported::is_source;
use super::{io_signs, java};
use crate::files::{self, has_extension, stem_of};

/// Gives the name under which a single file plays. A learning platform or a browser may have
/// changed its own name into one that the language cannot take.
pub fn name_for_lone_file(path: &Path, read: impl FnOnce() -> Vec<u8>) -> PathBuf {
    if !is_source(path) {
        return files::name_of(path).into();
    }
    let own_stem = stem_of(path);
    let stem = if has_extension(path, &["java"]) {
        let code = files::to_code(&read());
        java::main_class(&code).unwrap_or_else(|| "Main".to_owned())
    } else if is_plain(&own_stem) && !own_stem.ends_with("_test") {
        own_stem
    } else {
        "main".to_owned()
    };
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    format!("{stem}.{extension}").into()
}

fn is_plain(stem: &str) -> bool {
    stem.starts_with(|first: char| first.is_ascii_alphabetic())
        && stem.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-".contains(letter))
}

/// Finds the files beside a single source file that it seems to use.
pub fn siblings_used_by(file: &Path) -> Vec<PathBuf> {
    let bytes = files::read_small(file).unwrap_or_default();
    let code = files::to_code(&bytes);
    let words = io_signs::words_of(&code);
    let mut used = Vec::new();
    for entry in fs::read_dir(files::folder_of(file)).into_iter().flatten().flatten() {
        let name = PathBuf::from(entry.file_name());
        let stem = stem_of(&name);
        let is_alike = name.extension() == file.extension() || has_extension(&name, &["h", "hpp"]);
        let is_module = Likelihood::by_name(&name) != Likelihood::Main && stem != stem_of(file);
        if is_alike && is_module && words.contains(stem.as_str()) {
            used.push(name);
        }
    }
    used
}
