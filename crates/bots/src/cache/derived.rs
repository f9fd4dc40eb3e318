//! Removing an entry together with the entries that were made from it.

use std::fs::{self, File};
use std::io;

use super::root::root;
use super::trim;
use crate::files::name_of;

const DERIVED_FOLDER: &str = "derived";

/// Notes that the entry `derived` is made from the entry `original`.
pub fn note_derived(original: &str, derived: &str) {
    let try_noting = || {
        let folder = root()?.join(original).join(DERIVED_FOLDER);
        fs::create_dir_all(&folder)?;
        File::create(folder.join(derived))
    };
    // Without the note, the entry only stays until it is trimmed.
    let _ = try_noting();
}

/// Removes an entry and all that were made from it. While one is in use, it removes none of them
/// and gives `false`.
pub fn remove_with_derived(original: &str) -> io::Result<bool> {
    let path = root()?.join(original);
    if !path.exists() {
        return Ok(true);
    }
    let mut names = Vec::new();
    for note in fs::read_dir(path.join(DERIVED_FOLDER)).into_iter().flatten() {
        names.push(name_of(&note?.path()));
    }
    // It comes last, so that its notes are still there if this is interrupted.
    names.push(original.to_owned());
    trim::remove_unless_leased(&names)
}
