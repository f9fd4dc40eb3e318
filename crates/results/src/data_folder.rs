//! Where Botyard keeps what the user has given no place for.

use std::path::PathBuf;

use botyard_link::system;

/// Botyard's part of the user's data folder, which may not exist yet. `None` without a home.
pub fn data_folder() -> Option<PathBuf> {
    Some(system::data_folder()?.join("botyard"))
}
