//! Reaching a bot: its process, its output, its pipes, HTTP and its deadlines. Knows no game.
//!
//! Everything here runs on the single-threaded runtime of [`block_on`], one for each match, so a
//! busy match never holds up the clock of another. A program that starts a [`Process`] must call
//! [`run_as_helper_if_asked`] first thing in `main`.

mod activity;
mod clock;
mod command;
mod cores;
mod early_connections;
pub mod http;
mod lines;
#[cfg(target_os = "linux")]
mod linux;
mod log;
mod network;
mod no_reply;
mod pauser;
mod piped_log;
mod port;
mod process;
mod program;
mod runtime;
pub mod sandbox;
mod start_failure;
mod stop_signals;
pub mod thread_pool;
pub mod toolchain;
mod transport;
pub mod tree;

pub use botyard_core::ExitStatus;
pub use clock::{Clock, MachineSleep, Precision, Starved, Timed, Timer};
pub use command::CommandLine;
pub use cores::{CorePermit, OwnCore};
pub use early_connections::EarlyConnections;
pub use lines::Lines;
#[cfg(target_os = "linux")]
use linux as platform;
pub use log::{LOG_TARGET, Log};
pub use network::Network;
pub use no_reply::{MAX_MESSAGE_BYTES, NoReply};
pub use pauser::PAUSE_DELAY;
pub use platform::{
    lower_thread_priority, notice_vanished_peer, open_file_limit, raise_open_file_limit,
    return_large_blocks_at_once, run_as_helper_if_asked,
};
pub use port::ReservedPort;
pub use process::Process;
pub use program::Program;
pub use runtime::block_on;
pub use stop_signals::failure_stands_at;
pub use transport::{FRAMING_VERSION, PendingReply, Request, Route, Transport};

#[cfg(not(target_os = "linux"))]
compile_error!("Botyard runs only on Linux; docs/architecture.md says what a port needs");
