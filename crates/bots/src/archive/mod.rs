//! A bot's folder in memory: a submission, an upload, or a worker's bot.

mod contents;
mod disk;
mod paths;
mod tidy;
mod zip_file;

pub use contents::{Archive, Capacity, Entry};
pub use paths::name_for_windows;
pub(crate) use zip_file::is_format_1;
