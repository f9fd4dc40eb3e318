//! The error of writing. A file that cannot be read is an [`botyard_core::InputError`].

use std::io;
use std::path::{Path, PathBuf};

use botyard_core::InputError;

/// This machine could not store something.
#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error("cannot write {}", path.display())]
    File { path: PathBuf, source: io::Error },
    #[error("cannot make {}", path.display())]
    Folder { path: PathBuf, source: io::Error },
    #[error("cannot record a result in {}", path.display())]
    Journal { path: PathBuf, source: io::Error },
}

/// The error for a results folder, or a file in it, that cannot be opened or read.
pub fn unusable(path: &Path, error: &io::Error) -> InputError {
    InputError::new(format!("cannot use it: {error}")).within(path.display())
}
