//! All that only macOS has. It shares the reaper with Linux.

pub mod descendants;
mod launch;
mod libproc;
mod scheduler;
mod settings;

pub use launch::{command, process_tree};
pub use scheduler::{ProcessTree, own_thread_times};
pub use settings::{acknowledge_at_once, lower_thread_priority, unread_bytes};

pub use crate::not_linux::*;
pub use crate::unix::reaper::run_as_helper_if_asked;
pub use crate::unix::*;
