//! What each operating system does in its own way, for the crates that start no programs.

use std::env;
use std::path::PathBuf;

pub use crate::file_identity::FileIdentity;
pub use crate::platform::{
    TerminalModes, create_private_folder, disk_bytes, file_identity, free_bytes, is_mounted_noexec,
    let_outlive_botyard, machine_name, path_from_bytes, private_file, process_cpu_time, read_at,
    rename, set_mode, set_modified, symlink, sync_folder, try_lock, try_lock_shared,
    unbuffered_stdout, unlock,
};

/// The user's folder for caches. `None` without a home.
pub fn cache_folder() -> Option<PathBuf> {
    chosen_by("XDG_CACHE_HOME").or_else(dirs::cache_dir)
}

/// The user's folder for programs' data. `None` without a home.
pub fn data_folder() -> Option<PathBuf> {
    chosen_by("XDG_DATA_HOME").or_else(dirs::data_local_dir)
}

/// Linux's variables hold on every system, as the others have no way to move one program's files.
fn chosen_by(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).map(PathBuf::from).filter(|folder| folder.is_absolute())
}
