//! All that only Linux has: the sandbox, the scheduler's records and a few settings.

mod affinity;
mod bubblewrap;
pub mod descendants;
mod heap;
mod keepalive;
mod launch;
mod listeners;
mod mounts;
mod noexec;
mod own_executable;
mod pausing;
mod pipe_contents;
mod priority;
mod proc_files;
mod quick_ack;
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
pub use noexec::is_mounted_noexec;
pub use own_executable::own_executable;
pub use pipe_contents::unread_bytes;
pub use priority::lower_thread_priority;
pub use quick_ack::acknowledge_at_once;
pub use scheduler::{ProcessTree, own_thread_times};
pub use socket_broker::{Opened, SocketBroker};
pub use toolchains::{offers, shows};

pub use crate::unix::*;
