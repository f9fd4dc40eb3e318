//! What Linux and macOS have in common: the reaper, pipes and files.

mod child;
mod errors;
mod files;
pub(crate) mod kill;
mod open_files;
mod own_process;
mod pipes;
pub(crate) mod reaper;
mod sockets;
mod terminal;

pub use child::Child;
pub use errors::meaning_of;
pub use files::{
    create_private_folder, disk_bytes, file_identity, free_bytes, is_executable, path_from_bytes,
    private_file, read_at, remove_link, rename, set_mode, set_modified, symlink, sync_folder,
    try_lock, try_lock_shared, unlock,
};
pub use open_files::{open_file_limit, set_up_process};
pub use own_process::{
    let_outlive_botyard, machine_name, process_cpu_time, time_awake, unbuffered_stdout,
};
pub use pipes::{LogPipe, ReadWatch, ReplyPipe, RequestPipe, reply_pipe, request_pipe};
pub use sockets::connect;
pub use terminal::TerminalModes;
