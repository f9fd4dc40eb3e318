//! Small facts in the cache. A note that is lost only costs the work that it would have saved.

use std::fs;
use std::io::{self, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

use super::root::{make_root, root};

pub const NOTES_FOLDER: &str = "notes";

/// Gives `None` for a note that is missing or damaged.
pub fn read_note<T: DeserializeOwned>(name: &str) -> Option<T> {
    let path = root().ok()?.join(NOTES_FOLDER).join(name);
    let json = fs::read(path).ok()?;
    serde_json::from_slice(&json).ok()
}

/// Writes a note in one step, or does nothing if it cannot be written.
pub fn write_note(name: &str, note: &impl Serialize) {
    let _ = try_write_note(name, note);
}

fn try_write_note(name: &str, note: &impl Serialize) -> io::Result<()> {
    let folder = make_root()?.join(NOTES_FOLDER);
    fs::create_dir_all(&folder)?;
    let mut file = NamedTempFile::new_in(&folder)?;
    file.write_all(&serde_json::to_vec(note)?)?;
    file.persist(folder.join(name))?;
    Ok(())
}
