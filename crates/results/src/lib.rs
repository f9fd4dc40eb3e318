//! Keeping results on disk. A host and a tournament each keep theirs in a [`ResultsFolder`].

mod atomic;
mod error;
mod folder;
mod journal;
mod replay_file;
pub mod spreadsheet;

pub use atomic::{check_writable, write_atomically};
pub use error::WriteError;
pub use folder::{FolderLayout, ResultsFolder};
pub use journal::{Journal, JournalError, JournalReader};
pub use replay_file::{read_replay, write_replay};
