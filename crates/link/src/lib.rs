//! Reaching a bot: its process, its output, its pipes, HTTP and its deadlines. Knows no game.
//!
//! Everything here runs on the single-threaded runtime of [`block_on`], one for each match, so a
//! busy match never holds up the clock of another. A program that starts a [`Process`] must call
//! [`run_as_helper_if_asked`] first thing in `main`.
//!
//! `platform` is the module `linux`, `macos` or `windows`, which all have the same public items.

mod activity;
mod clock;
mod command;
mod cores;
mod early_connections;
mod file_identity;
pub mod http;
mod lines;
#[cfg(target_os = "linux")]
mod linux;
mod log;
#[cfg(target_os = "macos")]
mod macos;
mod network;
mod no_reply;
#[cfg(not(target_os = "linux"))]
mod not_linux;
mod pauser;
mod piped_log;
mod port;
mod process;
mod program;
mod runtime;
pub mod sandbox;
pub mod shell;
mod start_failure;
mod stop_signals;
pub mod system;
mod system_error;
pub mod thread_pool;
pub mod toolchain;
mod transport;
pub mod tree;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use botyard_core::ExitStatus;
pub use clock::{Clock, MachineSleep, Precision, Starved, Timed, Timer};
pub use command::CommandLine;
pub use cores::{CorePermit, OwnCore};
pub use early_connections::EarlyConnections;
pub use lines::Lines;
#[cfg(target_os = "linux")]
use linux as platform;
pub use log::{LOG_TARGET, Log};
#[cfg(target_os = "macos")]
use macos as platform;
pub use network::Network;
pub use no_reply::{MAX_MESSAGE_BYTES, NoReply};
pub use pauser::PAUSE_DELAY;
pub use platform::{
    ReplyPipe, RequestPipe, lower_thread_priority, notice_vanished_peer, open_file_limit,
    return_large_blocks_at_once, run_as_helper_if_asked, set_up_process,
};
pub use port::ReservedPort;
pub use process::Process;
pub use program::Program;
pub use runtime::{block_on, block_on_many_matches};
pub use stop_signals::failure_stands_at;
pub use transport::{FRAMING_VERSION, PendingReply, Request, Route, Transport};
#[cfg(windows)]
use windows as platform;

#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
compile_error!(
    "Botyard runs on Linux, macOS and Windows; docs/architecture.md says how to port it"
);
