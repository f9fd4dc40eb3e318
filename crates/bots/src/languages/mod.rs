//! Recognising a bot that has no `bot.toml`, by the usual entry points of its language.
//!
//! Each language finds all the entry points in the files. [`recognise()`] takes one of them, or
//! names the rivals.

mod c;
mod entry_point;
mod go;
mod io_signs;
mod java;
mod javascript;
mod lone_file;
mod lua;
mod project;
mod python;
mod recognise;
mod rust;
mod supported;

pub use c::HEADER_EXTENSIONS;
pub use entry_point::{Launch, Likelihood, OUTPUT_FOLDER};
pub use io_signs::uses_sockets;
pub use lone_file::{name_for_lone_file, siblings_used_by};
pub use project::is_auxiliary;
pub use recognise::{Recognition, ambiguous, likely_bots, recognise};
pub use supported::is_source;
