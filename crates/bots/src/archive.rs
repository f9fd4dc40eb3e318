//! A bot's folder as a zip file: a submission, an upload, or a worker's bot.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::io::{self, Cursor, Read, Write};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use botyard_core::InputError;
use botyard_core::text::excerpt;
use botyard_link::sandbox::Size;
use botyard_link::tree;
use itertools::Itertools;
use jiff::tz::TimeZone;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::error::Result;
use crate::plan::Files;
use crate::snapshot::{self, ItemKind, LONG_AGO, Links, Listing, Snapshot};
use crate::{PrepareError, languages};

/// Format 1 has no comment, and its files have no times.
const FORMAT_COMMENT: &str = "botyard 2";

/// By their paths, which have `/` between their parts and stay inside the folder.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Archive(pub BTreeMap<String, Entry>);

#[derive(Debug, PartialEq, Eq)]
pub enum Entry {
    Folder,
    File { bytes: Vec<u8>, is_executable: bool, modified: SystemTime },
    Link(String),
}

#[derive(Debug, Clone, Copy)]
pub struct Capacity {
    pub entries: usize,
    /// Once unpacked.
    pub bytes: u64,
}

impl Capacity {
    pub const OF_A_FOLDER: Self = Self { entries: snapshot::MAX_FILES, bytes: snapshot::MAX_BYTES };

    fn passed(self) -> InputError {
        InputError::new(format!("it expands past the limit of {}", Size(self.bytes)))
    }
}

impl Entry {
    pub fn file(bytes: impl Into<Vec<u8>>) -> Self {
        Self::File { bytes: bytes.into(), is_executable: false, modified: *LONG_AGO }
    }

    pub fn program(bytes: impl Into<Vec<u8>>) -> Self {
        Self::File { bytes: bytes.into(), is_executable: true, modified: *LONG_AGO }
    }

    fn modified(&self) -> Option<SystemTime> {
        match self {
            Self::File { modified, .. } => Some(*modified),
            _ => None,
        }
    }
}

impl Archive {
    /// What an author would hand in: no clutter, nothing that a build has made, and no venv.
    pub fn of_sources(folder: &Path) -> Result<Self> {
        let listing = Listing::of_folder(folder, Links::Keep)?;
        let is_wanted = |kind: &ItemKind| *kind == ItemKind::Packages;
        Self::of_snapshot(&Snapshot::with_libraries(listing, Links::Keep, is_wanted)?)
    }

    pub(crate) fn of_snapshot(snapshot: &Snapshot) -> Result<Self> {
        let mut entries = BTreeMap::new();
        for (path, member) in snapshot.copied() {
            let item = &member.item;
            let entry = match &item.kind {
                ItemKind::Link(target) => Entry::Link(target.to_string_lossy().into_owned()),
                &ItemKind::File { is_executable } => {
                    let bytes = fs::read(&item.origin)
                        .map_err(|error| PrepareError::reading(item.origin.display(), &error))?;
                    Entry::File { bytes, is_executable, modified: item.modified }
                }
                _ => Entry::Folder,
            };
            entries.insert(path.to_string_lossy().into_owned(), entry);
        }
        Ok(Self(entries))
    }

    /// A single source file, under a name that its language can work with.
    pub fn of_file(name: &str, bytes: &[u8]) -> std::result::Result<Self, InputError> {
        let name = languages::name_for_lone_file(Path::new(name), || bytes.to_vec());
        Ok(Self([(inside_path(&name.to_string_lossy())?, Entry::file(bytes))].into()))
    }

    pub fn from_zip(bytes: &[u8], capacity: Capacity) -> std::result::Result<Self, InputError> {
        let mut zip = ZipArchive::new(Cursor::new(bytes))
            .map_err(|_| InputError::new("this is not a zip file, or it is cut off"))?;
        if zip.len() > capacity.entries {
            return Err(InputError::new(format!("it holds more than {} files", capacity.entries)));
        }
        if zip.decompressed_size().is_some_and(|stated| stated > capacity.bytes.into()) {
            return Err(capacity.passed());
        }
        let cannot_unpack = |error| InputError::new(format!("it cannot be unpacked: {error}"));
        let mut entries = BTreeMap::new();
        let mut room = capacity.bytes;
        for index in 0..zip.len() {
            let mut file = zip.by_index(index).map_err(cannot_unpack)?;
            let name = file.name().map_err(cannot_unpack)?.into_owned();
            let path = inside_path(&name)?;
            // The sizes that a zip file states may be false.
            let mut bytes = Vec::new();
            file.by_ref().take(room + 1).read_to_end(&mut bytes).map_err(|error| {
                InputError::new(format!("`{}` is damaged: {error}", excerpt(name.as_bytes())))
            })?;
            room = room.checked_sub(bytes.len() as u64).ok_or_else(|| capacity.passed())?;
            let entry = if file.is_symlink() {
                Entry::Link(link_target(&name, &bytes)?)
            } else if name.ends_with(['/', '\\']) {
                Entry::Folder
            } else {
                let is_executable = file.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
                let modified = file.last_modified().and_then(from_zip_time).unwrap_or(*LONG_AGO);
                Entry::File { bytes, is_executable, modified }
            };
            if !path.is_empty() {
                entries.insert(path, entry);
            }
        }
        Self(entries).checked()
    }

    /// Nothing may lie below a link, as it would be written wherever that leads.
    fn checked(self) -> std::result::Result<Self, InputError> {
        for path in self.0.keys() {
            for (slash, _) in path.match_indices('/') {
                let above = &path[..slash];
                if self.0.get(above).is_some_and(|entry| *entry != Entry::Folder) {
                    let above = excerpt(above.as_bytes());
                    let cause = format!("`{above}` is no folder, yet has files in it");
                    return Err(InputError::new(cause));
                }
            }
        }
        Ok(self)
    }

    /// Makes a zip file as people make it like a clean one.
    pub fn tidy(&mut self) {
        // A virtual environment works only where it was made.
        let venvs = self.0.keys().filter_map(|path| path.strip_suffix("/pyvenv.cfg"));
        let venvs = Vec::from_iter(venvs.map(PathBuf::from));
        self.0.retain(|path, _| {
            let is_clutter = path.split('/').any(|part| snapshot::is_ignored(OsStr::new(part)));
            !is_clutter && !venvs.iter().any(|venv| Path::new(path).starts_with(venv))
        });
        for (path, entry) in &mut self.0 {
            undo_windows(path, entry);
        }
    }

    /// What lies below `root`, with paths that start there.
    pub fn narrowed_to(self, root: &Path) -> Self {
        let below = |(path, entry): (String, Entry)| {
            let rest = Path::new(&path).strip_prefix(root).ok()?.to_str()?;
            (!rest.is_empty()).then(|| (rest.to_owned(), entry))
        };
        Self(self.0.into_iter().filter_map(below).collect())
    }

    /// The same entries give the same bytes. Of their times only the order is kept, which is all
    /// that a build tool needs, and which a zip file's two-second steps would blur.
    pub fn to_zip(&self) -> Vec<u8> {
        let times = Vec::from_iter(self.0.values().filter_map(Entry::modified).sorted().dedup());
        let write = || {
            let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
            zip.set_comment(FORMAT_COMMENT)?;
            let options = SimpleFileOptions::DEFAULT;
            for (path, entry) in &self.0 {
                match entry {
                    Entry::Folder => zip.add_directory(path, options)?,
                    Entry::Link(target) => zip.add_symlink(path, target, options)?,
                    Entry::File { bytes, is_executable, modified } => {
                        let rank = times.partition_point(|time| time < modified) as u64;
                        let time = to_zip_time(*LONG_AGO + Duration::from_secs(2 * rank));
                        let mode = if *is_executable { 0o755 } else { 0o644 };
                        let options = options.unix_permissions(mode).last_modified_time(time);
                        zip.start_file(path, options)?;
                        zip.write_all(bytes)?;
                    }
                }
            }
            zip.finish().map(Cursor::into_inner)
        };
        write().expect("memory can be written to")
    }

    /// `folder` must be empty.
    pub(crate) fn write_to(&self, folder: &Path) -> io::Result<()> {
        for (path, entry) in &self.0 {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().expect("it lies in the folder"))?;
            match entry {
                Entry::Folder => fs::create_dir_all(path)?,
                Entry::Link(target) => symlink(target, path)?,
                Entry::File { bytes, is_executable, modified } => {
                    tree::write_file(&path, &mut bytes.as_slice(), *is_executable, *modified)?;
                }
            }
        }
        Ok(())
    }
}

impl Files for Archive {
    fn paths(&self) -> Vec<&Path> {
        let files = self.0.iter().filter(|(_, entry)| **entry != Entry::Folder);
        let paths = files.map(|(path, _)| Path::new(path));
        paths.filter(|path| !path.iter().any(|part| part == "node_modules")).collect()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match path.to_str().and_then(|path| self.0.get(path)) {
            Some(Entry::File { bytes, .. }) => crate::files::read_limited(bytes.as_slice()),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }
}

/// Whether a zip file that Botyard has stored is of format 1.
pub(crate) fn is_format_1(zip: &[u8]) -> bool {
    !zip.ends_with(FORMAT_COMMENT.as_bytes())
}

/// A zip file's times have no zone. Only their order matters.
fn from_zip_time(time: zip::DateTime) -> Option<SystemTime> {
    let time = jiff::civil::DateTime::try_from(time).ok()?;
    let time = SystemTime::try_from(TimeZone::UTC.to_timestamp(time).ok()?).ok()?;
    // A day earlier, no local time lies in the future, which would confuse a build tool.
    Some(time - Duration::from_hours(24))
}

fn to_zip_time(time: SystemTime) -> zip::DateTime {
    let time = jiff::Timestamp::try_from(time).expect("it is near 1980");
    TimeZone::UTC.to_datetime(time).try_into().expect("it is after 1980")
}

/// Windows' zip files lose which files are programs, and a shell takes its line ends for part of a
/// word.
fn undo_windows(path: &str, entry: &mut Entry) {
    let Entry::File { bytes, is_executable, .. } = entry else { return };
    if let Ok(text) = str::from_utf8(bytes).map(|text| text.trim_start_matches('\u{feff}'))
        && (text.starts_with("#!") || path.ends_with(".sh"))
    {
        *bytes = text.replace("\r\n", "\n").into_bytes();
    }
    *is_executable |= bytes.starts_with(b"#!") || bytes.starts_with(b"\x7fELF");
}

const MOST_PATH_BYTES: usize = 1000;

fn link_target(name: &str, bytes: &[u8]) -> std::result::Result<String, InputError> {
    let target = String::from_utf8_lossy(bytes);
    if target.is_empty() || target.len() > MOST_PATH_BYTES || target.contains('\0') {
        return Err(InputError::new(format!("the link `{}` is damaged", excerpt(name.as_bytes()))));
    }
    Ok(target.into_owned())
}

/// Some tools on Windows put backslashes between the parts.
fn inside_path(name: &str) -> std::result::Result<String, InputError> {
    let parts = Vec::from_iter(name.split(['/', '\\']).filter(|part| !["", "."].contains(part)));
    let shown = excerpt(name.as_bytes());
    let is_absolute = name.starts_with(['/', '\\']) || name.get(1..2) == Some(":");
    if is_absolute && !parts.is_empty() || parts.contains(&"..") {
        return Err(InputError::new(format!("`{shown}` lies outside the folder")));
    }
    let fits = name.len() <= MOST_PATH_BYTES && parts.iter().all(|part| part.len() <= 255);
    if !fits || name.contains('\0') {
        return Err(InputError::new(format!("no file can have the name `{shown}`")));
    }
    Ok(parts.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SMALL: Capacity = Capacity { entries: 4, bytes: 1 << 20 };

    fn zip_of<const N: usize>(entries: [(&str, Entry); N]) -> Vec<u8> {
        Archive(entries.into_iter().map(|(path, entry)| (path.to_owned(), entry)).collect())
            .to_zip()
    }

    fn refusal(zip: &[u8]) -> String {
        Archive::from_zip(zip, SMALL).unwrap_err().cause
    }

    #[test]
    fn a_folder_comes_back_as_it_was() {
        let zip = zip_of([
            ("empty", Entry::Folder),
            ("läuft", Entry::program("#!/bin/sh")),
            ("link", Entry::Link("/nowhere".into())),
            ("notes", Entry::file("")),
        ]);
        let folder = tempfile::tempdir().unwrap();
        Archive::from_zip(&zip, SMALL).unwrap().write_to(folder.path()).unwrap();
        assert_eq!(Archive::of_sources(folder.path()).unwrap().to_zip(), zip);
        assert!(!is_format_1(&zip));
    }

    #[test]
    fn a_file_that_is_a_moment_newer_stays_newer() {
        let at = |millis| Entry::File {
            bytes: Vec::new(),
            is_executable: false,
            modified: SystemTime::UNIX_EPOCH + Duration::from_millis(millis),
        };
        let zip = zip_of([("edited", at(2)), ("made", at(1))]);
        let archive = Archive::from_zip(&zip, SMALL).unwrap();
        assert!(archive.0["edited"].modified().unwrap() > archive.0["made"].modified().unwrap());
    }

    #[test]
    fn nothing_is_written_outside_the_folder() {
        for name in ["../x", "a/../../x", "/x", "..\\x", "C:\\x"] {
            assert!(refusal(&zip_of([(name, Entry::file(""))])).contains("outside"), "{name}");
        }
        let through_link = zip_of([("a", Entry::Link("/tmp".into())), ("a/x", Entry::file(""))]);
        assert_eq!(refusal(&through_link), "`a` is no folder, yet has files in it");
    }

    #[test]
    fn the_limits_hold_for_all_entries_together() {
        let half = || Entry::file(vec![0; 600_000]);
        assert!(refusal(&zip_of([("a", half()), ("b", half())])).contains("past the limit of 1"));
        let many = ["a", "b", "c", "d", "e"].map(|name| (name, Entry::Folder));
        assert_eq!(refusal(&zip_of(many)), "it holds more than 4 files");
    }
}
