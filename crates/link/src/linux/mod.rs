//! All that only Linux has: the reaper, the sandbox, the scheduler's records and a few settings.
//!
//! Another system needs a module with the same public items.

mod affinity;
mod bubblewrap;
mod heap;
mod keepalive;
mod launch;
mod listeners;
mod mounts;
mod open_files;
mod own_executable;
mod pausing;
mod priority;
mod proc_files;
mod quick_ack;
mod reaper;
mod sandbox_init;
mod scheduler;
mod socket_broker;
mod syscalls;
mod toolchains;
mod usage;
mod view;

pub use affinity::{allowed_cores, pin_to_cores};
pub use heap::return_large_blocks_at_once;
pub use keepalive::notice_vanished_peer;
pub use launch::{command, process_tree, run_as_helper_if_asked};
pub use listeners::listener_at;
pub use open_files::{open_file_limit, raise_open_file_limit};
pub use own_executable::OWN_EXECUTABLE;
pub use priority::lower_thread_priority;
pub use quick_ack::acknowledge_at_once;
pub use scheduler::{ProcessTree, own_thread_times};
pub use socket_broker::{Opened, SocketBroker};
pub use toolchains::{offers, shows};
