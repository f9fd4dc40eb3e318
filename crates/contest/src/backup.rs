//! A copy of a data folder, taken while its server runs.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result};
use botyard_core::InputError;

use crate::store::{self, Store};

/// The copy is a data folder itself. It appears whole, or not at all.
pub fn back_up(folder: &Path, copy: &Path) -> Result<()> {
    let (store, place) = (Store::open(folder)?, std::path::absolute(copy)?);
    if place.exists() && fs::read_dir(&place).map_or(true, |mut entries| entries.next().is_some()) {
        return Err(InputError::new("it exists already; name a new folder")
            .within(copy.display())
            .into());
    }
    let write = || {
        let parent = place.parent().context("it has no folder above it")?;
        fs::create_dir_all(parent)?;
        let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        let draft =
            tempfile::Builder::new().prefix(".botyard-").permissions(private).tempdir_in(parent)?;
        store.copy_to(&draft.path().join(store::FILE))?;
        for entry in fs::read_dir(folder)? {
            let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
            if path.is_file() && !name.to_string_lossy().starts_with(store::FILE) {
                fs::copy(path, draft.path().join(name))?;
            }
        }
        fs::read_dir(draft.path())?.try_for_each(|entry| File::open(entry?.path())?.sync_all())?;
        fs::rename(draft.path(), &place)?;
        anyhow::Ok(File::open(parent)?.sync_all()?)
    };
    write().with_context(|| format!("cannot write {}", copy.display()))
}
