//! Copying a data folder while its server runs.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use botyard_core::InputError;
use botyard_link::system;
use botyard_referee::Registry;

use crate::config;
use crate::error::{ContestError, Result};
use crate::store;

/// Makes `copy` a data folder from which the contest in `folder` can be served. It appears whole,
/// or not at all. `config_path` replaces the configuration that the contest was last served with.
pub fn back_up(
    folder: &Path,
    config_path: Option<&Path>,
    copy: &Path,
    games: Registry,
) -> Result<()> {
    if !folder.join(store::FILE_NAME).exists() {
        return Err(InputError::new("it holds no contest").within(folder.display()).into());
    }
    let target = std::path::absolute(copy)?;
    if target.exists() && !is_empty_folder(&target) {
        let error = InputError::new("it exists already; name a new folder");
        return Err(error.within(copy.display()).into());
    }
    let fill = |temp_dir: &Path| copy_contest(folder, config_path, temp_dir, games);
    write_whole(&target, fill).map_err(|error| match error {
        ContestError::Input(_) => error,
        _ => ContestError::CannotBackUp { path: copy.to_owned(), source: Box::new(error) },
    })
}

fn is_empty_folder(path: &Path) -> bool {
    fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none())
}

fn write_whole(target: &Path, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let parent = target.parent().ok_or_else(|| io::Error::other("it has no folder above it"))?;
    fs::create_dir_all(parent)?;
    let temp_dir = tempfile::Builder::new().prefix(".botyard-").tempdir_in(parent)?;
    system::set_mode(temp_dir.path(), 0o700)?;
    fill(temp_dir.path())?;
    sync(temp_dir.path())?;
    if target.is_dir() {
        // Windows cannot rename onto an empty folder.
        fs::remove_dir(target)?;
    }
    system::rename(temp_dir.path(), target)?;
    Ok(system::sync_folder(parent)?)
}

fn sync(path: &Path) -> io::Result<()> {
    if !path.is_dir() {
        // Windows syncs only a file that is open for writing.
        return File::options().read(true).write(cfg!(windows)).open(path)?.sync_all();
    }
    for entry in fs::read_dir(path)? {
        sync(&entry?.path())?;
    }
    system::sync_folder(path)
}

/// Of a subfolder only what the configuration names is copied, as it may be an earlier backup.
fn copy_contest(
    folder: &Path,
    config_path: Option<&Path>,
    copy: &Path,
    games: Registry,
) -> Result<()> {
    let origin =
        store::copy_database(&folder.join(store::FILE_NAME), &copy.join(store::FILE_NAME))?;
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name();
        let belongs_to_database = name.to_string_lossy().starts_with(store::FILE_NAME);
        if entry.path().is_file() && !belongs_to_database {
            fs::copy(entry.path(), copy.join(name))?;
        }
    }
    let own_config = folder.join(config::FILE_NAME);
    match config_path.or(origin.path.as_deref()) {
        Some(path) => config::copy_into(path, copy, games),
        None if own_config.exists() => config::copy_into(&own_config, copy, games),
        None if origin.has_been_served => {
            let cause = "it has no contest.toml; name the contest's configuration with --config";
            Err(InputError::new(cause).within(folder.display()).into())
        }
        None => Ok(()),
    }
}
