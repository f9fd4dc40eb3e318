//! All that only Windows has: jobs, named pipes, its scheduler's records, and its files.
#![allow(unsafe_code, reason = "the Windows API has no safe form")]

mod child;
mod errors;
mod files;
mod job;
mod locks;
mod log_pipe;
mod own_process;
mod pipes;
mod scheduler;
mod sockets;
mod terminal;

pub use child::Child;
pub use errors::meaning_of;
pub use files::{
    create_private_folder, disk_bytes, file_identity, free_bytes, is_executable, path_from_bytes,
    private_file, read_at, remove_link, rename, set_mode, set_modified, symlink, sync_folder,
};
pub use job::let_outlive_botyard;
pub use locks::{try_lock, try_lock_shared, unlock};
pub use log_pipe::LogPipe;
pub use own_process::{
    lower_thread_priority, machine_name, open_file_limit, run_as_helper_if_asked, set_up_process,
    time_awake, unbuffered_stdout,
};
pub use pipes::{ReadWatch, ReplyPipe, RequestPipe, reply_pipe, request_pipe};
pub use scheduler::{ProcessTree, own_thread_times, process_cpu_time};
pub use sockets::{acknowledge_at_once, connect};
pub use terminal::TerminalModes;

pub use crate::not_linux::*;
