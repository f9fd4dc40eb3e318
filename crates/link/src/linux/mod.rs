//! All that only Linux has: the reaper, the sandbox, choosing cores and one socket option.
//!
//! Another system needs a module with the same public items.

mod affinity;
mod bubblewrap;
mod launch;
mod listeners;
mod mounts;
mod own_executable;
mod quick_ack;
mod reaper;
mod sandbox_init;
mod socket_broker;
mod syscalls;
mod toolchains;
mod usage;
mod view;

pub use affinity::{allowed_cores, pin_to_cores};
pub use launch::{command, run_as_helper_if_asked};
pub use own_executable::OWN_EXECUTABLE;
pub use quick_ack::acknowledge_at_once;
pub use socket_broker::{Opened, SocketBroker};
pub use toolchains::{offers, shows};
