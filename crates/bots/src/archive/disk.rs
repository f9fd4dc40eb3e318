//! Reading an archive from a folder on the disk, and writing one out.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use botyard_core::text::excerpt;
use botyard_link::system::symlink;
use botyard_link::tree;

use super::contents::{Archive, Entry};
use super::paths::on_this_system;
use crate::PrepareError;
use crate::error::Result;
use crate::files::{list_for_message, with_slashes};
use crate::snapshot::{HashedItem, ItemKind, LinkPolicy, Listing, Snapshot};

impl Archive {
    /// Reads what an author would hand in: no ignored files, nothing that a build has made, and no
    /// virtual environment.
    pub fn of_sources(folder: &Path) -> Result<Self> {
        let listing = Listing::of_folder(folder, LinkPolicy::Keep)?;
        let is_wanted = |kind: &ItemKind| *kind == ItemKind::Packages;
        let snapshot = Snapshot::with_libraries(listing, LinkPolicy::Keep, is_wanted)?;
        let outputs = list_for_message(snapshot.plain_outputs());
        if !outputs.is_empty() {
            tracing::info!("leaving out what its build has made: {outputs}");
        }
        Self::of_snapshot(&snapshot)
    }

    pub(crate) fn of_snapshot(snapshot: &Snapshot) -> Result<Self> {
        let mut entries = BTreeMap::new();
        for (path, HashedItem { item, .. }) in snapshot.copied() {
            let entry = match &item.kind {
                ItemKind::Link(target) => Entry::Link(with_slashes(target)),
                &ItemKind::File { is_executable } => {
                    let bytes = fs::read(&item.origin)
                        .map_err(|error| PrepareError::reading(item.origin.display(), &error))?;
                    Entry::File { bytes, is_executable, modified: item.modified }
                }
                _ => Entry::Folder,
            };
            entries.insert(with_slashes(path), entry);
        }
        Ok(Self(entries))
    }

    /// Writes the entries into a folder, which must be empty.
    pub(crate) fn write_to(&self, folder: &Path) -> io::Result<()> {
        // Where `A` and `a` are one name, a link that came first could lead `a/x` elsewhere.
        for (name, entry) in &self.0 {
            let path = folder.join(on_this_system(name));
            let above = path.parent().expect("it lies in the folder");
            fs::create_dir_all(if *entry == Entry::Folder { &path } else { above })?;
        }
        for (name, entry) in &self.0 {
            let path = folder.join(on_this_system(name));
            let written = match entry {
                Entry::Folder => Ok(()),
                Entry::Link(target) => symlink(target, path),
                Entry::File { bytes, is_executable, modified } => {
                    tree::write_file(&path, &mut bytes.as_slice(), *is_executable, *modified)
                }
            };
            written.map_err(|error| explain_clash(name, error))?;
        }
        Ok(())
    }
}

fn explain_clash(name: &str, error: io::Error) -> io::Error {
    if error.kind() != io::ErrorKind::AlreadyExists {
        return error;
    }
    let name = excerpt(name.as_bytes());
    io::Error::other(format!("this system cannot tell `{name}` from another name in the zip file"))
}
