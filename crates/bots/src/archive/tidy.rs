//! Undoing what people's systems add to a zip file, and what they take from it.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::contents::{Archive, Entry};
use crate::snapshot;

impl Archive {
    /// Removes ignored files and virtual environments, and repairs what Windows does to scripts.
    pub fn tidy(&mut self) {
        // A virtual environment works only where it was made.
        let venvs = self.0.keys().filter_map(|path| path.strip_suffix("/pyvenv.cfg"));
        let venvs = HashSet::<PathBuf>::from_iter(venvs.map(PathBuf::from));
        self.0.retain(|path, _| {
            let is_ignored = path.split('/').any(|part| snapshot::is_ignored(OsStr::new(part)));
            let is_in_venv = Path::new(path).ancestors().any(|above| venvs.contains(above));
            !is_ignored && !is_in_venv
        });
        for (path, entry) in &mut self.0 {
            undo_windows(path, entry);
        }
    }
}

/// Windows' zip files lose which files are programs, and a shell takes its line ends for part of a
/// word.
fn undo_windows(path: &str, entry: &mut Entry) {
    let Entry::File { bytes, is_executable, .. } = entry else { return };
    // `javac` refuses a byte-order mark.
    let has_java_bom = path.ends_with(".java") && bytes.starts_with("\u{feff}".as_bytes());
    if let Ok(text) = str::from_utf8(bytes) {
        let text = text.trim_start_matches('\u{feff}');
        let is_script = text.starts_with("#!") || path.ends_with(".sh");
        if is_script || has_java_bom {
            *bytes = text.replace("\r\n", "\n").into_bytes();
        }
    }
    *is_executable |= bytes.starts_with(b"#!") || bytes.starts_with(b"\x7fELF");
}
