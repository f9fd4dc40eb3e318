//! Keeping results on disk. A host, a tournament and a grading each have a [`ResultsFolder`].

mod atomic;
mod data_folder;
mod error;
mod folder;
mod journal;
mod kept;
mod layout;
mod output_file;
mod records;
mod replay_file;
pub mod spreadsheet;

pub use atomic::write_atomically;
pub use data_folder::data_folder;
pub use error::WriteError;
pub use folder::ResultsFolder;
pub use journal::{Journal, JournalError, JournalReader};
pub use kept::{NewRun, RunInUse, RunLimits};
pub use layout::{FolderLayout, JOURNAL, TOURNAMENT_REPLAYS};
pub use output_file::{FileKind, OutputFile};
pub use records::Records;
pub use replay_file::{read_replay, write_replay};
