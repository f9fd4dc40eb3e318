//! The error of writing. A file that cannot be read is an [`botyard_core::InputError`].

use std::io;
use std::path::PathBuf;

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
