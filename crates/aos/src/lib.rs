//! Lua processes with the API of aos, and a network for them on a virtual clock. Knows no game.
//!
//! The ids, the messages and the network need only `botyard_core`. The feature `lua` adds the
//! processes: a `Vm` in this program, or a `Child` in a program of its own. A program that starts
//! a `Child` must call `run_as_helper_if_asked` first thing in `main`.

#[cfg(feature = "lua")]
mod child;
mod content;
mod id;
mod message;
mod network;
mod outgoing;
#[cfg(feature = "lua")]
mod runtime;
mod throttle;

#[cfg(feature = "lua")]
pub use child::{Child, VmOutputs, run_as_helper_if_asked};
pub use content::Content;
pub use id::{BadId, Id};
pub use message::{EPOCH, Message};
pub use network::{Timing, VirtualNetwork};
pub use outgoing::{BadMessage, Outgoing};
#[cfg(feature = "lua")]
pub use runtime::{Vm, VmConfig, VmInput, VmOutput, is_unfinished, missing_module, warning_line};
pub use throttle::Throttle;
