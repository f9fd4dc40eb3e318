//! Reading an archive from a folder on the disk, and writing one out.

use std::collections::BTreeMap;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::{fs, io};

use botyard_link::tree;

use super::contents::{Archive, Entry};
use crate::PrepareError;
use crate::error::Result;
use crate::files::list_for_message;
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

    /// Writes the entries into a folder, which must be empty.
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
