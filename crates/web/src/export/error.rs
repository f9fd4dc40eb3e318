//! Why an export has failed.

use std::io;

use crate::LoadError;

/// Why no page was made.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error(transparent)]
    Write(#[from] io::Error),
    #[error("interrupted")]
    Stopped,
}
