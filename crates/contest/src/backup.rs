//! Copying a data folder while its server runs.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use botyard_core::InputError;

use crate::error::{ContestError, Result};
use crate::store::{self, Store};

/// Makes `copy` a data folder with the contents of `folder`. It appears whole, or not at all.
pub fn back_up(folder: &Path, copy: &Path) -> Result<()> {
    let store = Store::open(folder)?;
    let target = std::path::absolute(copy)?;
    if target.exists() && !is_empty_folder(&target) {
        let error = InputError::new("it exists already; name a new folder");
        return Err(error.within(copy.display()).into());
    }
    write_copy(&store, folder, &target).map_err(|error| ContestError::CannotBackUp {
        path: copy.to_owned(),
        source: Box::new(error),
    })
}

fn is_empty_folder(path: &Path) -> bool {
    fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none())
}

fn write_copy(store: &Store, folder: &Path, target: &Path) -> Result<()> {
    let parent = target.parent().ok_or_else(|| io::Error::other("it has no folder above it"))?;
    fs::create_dir_all(parent)?;
    let temp_dir = tempfile::Builder::new()
        .prefix(".botyard-")
        .permissions(Permissions::from_mode(0o700))
        .tempdir_in(parent)?;
    store.copy_to(&temp_dir.path().join(store::FILE_NAME))?;
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name();
        let belongs_to_database = name.to_string_lossy().starts_with(store::FILE_NAME);
        if entry.path().is_file() && !belongs_to_database {
            fs::copy(entry.path(), temp_dir.path().join(name))?;
        }
    }
    for entry in fs::read_dir(temp_dir.path())? {
        File::open(entry?.path())?.sync_all()?;
    }
    fs::rename(temp_dir.path(), target)?;
    File::open(parent)?.sync_all()?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{TestContest, error_of};

    #[test]
    fn a_copy_has_the_database_and_the_files_beside_it_and_is_never_overwritten() {
        let test = TestContest::new("[games.ants]");
        test.add_team("Ada");
        fs::write(test.folder.path().join("ring.lua"), "-- the ring").unwrap();
        let elsewhere = tempfile::tempdir().unwrap();
        let copy = elsewhere.path().join("copy");

        back_up(test.folder.path(), &copy).unwrap();
        assert_eq!(fs::read_to_string(copy.join("ring.lua")).unwrap(), "-- the ring");
        let teams = Store::open(&copy).unwrap().read(|db| db.teams()).unwrap();
        assert_eq!(teams[0].name, "Ada");

        let error = error_of(back_up(test.folder.path(), &copy));
        assert!(error.ends_with("it exists already; name a new folder"), "{error}");
    }
}
