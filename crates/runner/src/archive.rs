//! A bot's folder as a zip file, for an upload or a worker.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::io::{self, Cursor, Read, Write};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use anyhow::{Context, bail, ensure};
use botyard_core::InputError;
use botyard_core::text::excerpt;
use botyard_link::sandbox::Size;
use walkdir::{DirEntry, WalkDir};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::folder::sources::{self, Tally};

/// By their paths, which have `/` between their parts and stay inside the folder.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Archive(pub BTreeMap<String, Entry>);

#[derive(Debug, PartialEq, Eq)]
pub enum Entry {
    Folder,
    File { bytes: Vec<u8>, is_executable: bool },
    Link(String),
}

#[derive(Debug, Clone, Copy)]
pub struct Capacity {
    pub entries: usize,
    /// Once unpacked.
    pub bytes: u64,
}

impl Entry {
    pub fn file(bytes: impl Into<Vec<u8>>) -> Self {
        Self::File { bytes: bytes.into(), is_executable: false }
    }
}

impl Archive {
    /// What an author would hand in: no clutter, no cache that a build makes again, and no venv.
    pub fn of_sources(folder: &Path) -> Result<Self, InputError> {
        let is_wanted = |it: &DirEntry| {
            !sources::is_clutter(it) && !sources::is_cache(it) && !sources::is_venv(it)
        };
        Self::of_folder(folder, is_wanted)
            .map_err(|error| InputError::new(format!("{error:#}")).within(folder.display()))
    }

    pub(crate) fn of_folder(
        folder: &Path,
        is_wanted: impl Fn(&DirEntry) -> bool,
    ) -> anyhow::Result<Self> {
        let (mut entries, mut tally) = (BTreeMap::new(), Tally::default());
        let walk = WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_wanted);
        for found in walk.filter_map(|found| tally.count(found)) {
            let found = found?;
            let path = found.path().strip_prefix(folder)?.to_string_lossy().into_owned();
            let entry = read_entry(&found).with_context(|| format!("cannot read {path}"))?;
            entries.extend(entry.map(|entry| (path, entry)));
        }
        Ok(Self(entries))
    }

    pub fn of_file(name: &str, bytes: &[u8]) -> Result<Self, InputError> {
        Ok(Self([(inside_path(name).map_err(InputError::new)?, Entry::file(bytes))].into()))
    }

    pub fn from_zip(bytes: &[u8], capacity: Capacity) -> Result<Self, InputError> {
        Self::unzip(bytes, capacity).map_err(|error| InputError::new(format!("{error:#}")))
    }

    fn unzip(bytes: &[u8], capacity: Capacity) -> anyhow::Result<Self> {
        let mut zip = ZipArchive::new(Cursor::new(bytes))
            .ok()
            .context("this is not a zip file, or it is cut off")?;
        ensure!(zip.len() <= capacity.entries, "it holds more than {} files", capacity.entries);
        let (mut entries, mut room) = (BTreeMap::new(), capacity.bytes);
        for index in 0..zip.len() {
            let mut file = zip.by_index(index).context("it cannot be unpacked")?;
            let name = file.name()?.into_owned();
            let (path, mut bytes) = (inside_path(&name)?, Vec::new());
            // The sizes that a zip file states may be false.
            (file.by_ref().take(room + 1).read_to_end(&mut bytes))
                .with_context(|| format!("`{}` is damaged", excerpt(name.as_bytes())))?;
            room = room.checked_sub(bytes.len() as u64).with_context(|| {
                format!("it expands past the limit of {}", Size(capacity.bytes))
            })?;
            let entry = if file.is_symlink() {
                Entry::Link(String::from_utf8_lossy(&bytes).into_owned())
            } else if name.ends_with(['/', '\\']) {
                Entry::Folder
            } else {
                Entry::File { bytes, is_executable: file.unix_mode().is_some_and(has_x_bit) }
            };
            if !path.is_empty() {
                entries.insert(path, entry);
            }
        }
        Self(entries).checked()
    }

    /// Nothing may lie below a link, as it would be written wherever that leads.
    fn checked(self) -> anyhow::Result<Self> {
        let above =
            self.0.keys().flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..at]));
        match { above }.find(|path| self.0.get(*path).is_some_and(|it| *it != Entry::Folder)) {
            Some(path) => bail!("`{}` is no folder, yet has files in it", excerpt(path.as_bytes())),
            None => Ok(self),
        }
    }

    /// The same entries give the same bytes.
    pub fn to_zip(&self) -> Vec<u8> {
        let write = || {
            let (mut zip, options) =
                (ZipWriter::new(Cursor::new(Vec::new())), SimpleFileOptions::DEFAULT);
            for (path, entry) in &self.0 {
                match entry {
                    Entry::Folder => zip.add_directory(path, options)?,
                    Entry::Link(target) => zip.add_symlink(path, target, options)?,
                    Entry::File { bytes, is_executable } => {
                        zip.start_file(path, options.unix_permissions(mode(*is_executable)))?;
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
                Entry::File { bytes, is_executable } => {
                    fs::write(&path, bytes)?;
                    fs::set_permissions(path, Permissions::from_mode(mode(*is_executable)))?;
                }
            }
        }
        Ok(())
    }
}

pub(crate) fn mode(is_executable: bool) -> u32 {
    if is_executable { 0o755 } else { 0o644 }
}

pub(crate) fn has_x_bit(mode: u32) -> bool {
    mode & 0o100 != 0
}

/// `None` for a socket or a device.
fn read_entry(found: &DirEntry) -> io::Result<Option<Entry>> {
    let (path, kind) = (found.path(), found.file_type());
    Ok(if kind.is_symlink() {
        Some(Entry::Link(fs::read_link(path)?.to_string_lossy().into_owned()))
    } else if kind.is_file() {
        let is_executable = has_x_bit(path.metadata()?.permissions().mode());
        Some(Entry::File { bytes: fs::read(path)?, is_executable })
    } else {
        kind.is_dir().then_some(Entry::Folder)
    })
}

/// Some tools on Windows put backslashes between the parts.
fn inside_path(name: &str) -> anyhow::Result<String> {
    const MOST_BYTES: usize = 1000;
    let parts = name.split(['/', '\\']).filter(|part| !["", "."].contains(part));
    let (parts, shown) = (Vec::from_iter(parts), excerpt(name.as_bytes()));
    let is_absolute = name.starts_with(['/', '\\']) || name.get(1..2) == Some(":");
    ensure!(!is_absolute && !parts.contains(&".."), "`{shown}` lies outside the folder");
    let fits = name.len() <= MOST_BYTES && parts.iter().all(|part| part.len() <= 255);
    ensure!(fits && !name.contains('\0'), "no file can have the name `{shown}`");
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
            ("läuft", Entry::File { bytes: b"#!/bin/sh".into(), is_executable: true }),
            ("link", Entry::Link("/nowhere".into())),
            ("notes", Entry::file("")),
        ]);
        let folder = tempfile::tempdir().unwrap();
        Archive::from_zip(&zip, SMALL).unwrap().write_to(folder.path()).unwrap();
        assert_eq!(Archive::of_sources(folder.path()).unwrap().to_zip(), zip);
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
