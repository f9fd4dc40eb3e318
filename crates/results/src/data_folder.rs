//! Where Botyard keeps what the user has given no place for.

use std::env;
use std::path::PathBuf;

/// Botyard's part of the user's data folder, which may not exist yet. `None` without a home.
pub fn data_folder() -> Option<PathBuf> {
    let shared = match env::var_os("XDG_DATA_HOME").map(PathBuf::from) {
        Some(folder) if folder.is_absolute() => folder,
        _ => env::home_dir()?.join(".local/share"),
    };
    Some(shared.join("botyard"))
}
