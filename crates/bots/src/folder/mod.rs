//! A bot that comes as files: a folder, a zip file, a source file or a git revision.

mod built_files;
mod cached_build;
mod config;
mod folder_bot;
mod in_place;
mod in_place_build;
mod inspection;
mod lua;
mod prepare;
mod survey;
mod workspace;
mod writable_copy;

pub use folder_bot::FolderBot;
pub use lua::read_lua;
pub use prepare::{needs_build, prepare};
pub use survey::{Survey, code_fingerprint};
pub use workspace::Workspace;
