//! Lua processes with the API of aos, and a network for them on a virtual clock. Knows no game.
//!
//! ```
//! use botyard_aos::{VmConfig, Id, VmInput, Vm};
//!
//! let mut vm = Vm::trusted(&VmConfig::new(Id::of_secret(b"example"), 7));
//! let typed = VmInput::eval(0, "aos", r#"Send({ Target = ao.id, Action = "Ping" }).output"#);
//! let reaction = vm.react(&typed);
//! assert_eq!(reaction.printed, "Message added to outbox\n");
//! assert_eq!(reaction.sent[0].content.tag("Action"), Some("Ping"));
//! ```
//!
//! A program that starts a [`Child`] must call [`take_over_if_asked`] first thing in `main`.

mod child;
mod id;
mod message;
mod network;
mod runtime;
mod throttle;

pub use child::{Child, VmOutputs, take_over_if_asked};
pub use id::Id;
pub use message::{Content, EPOCH, Message, Outgoing};
pub use network::{Network, Timing};
pub use runtime::{Vm, VmConfig, VmInput, VmOutput, is_unfinished};
pub use throttle::Throttle;

/// Starts the lines that Botyard adds to what a process prints.
pub const WARNING: &str = "[botyard] warning: ";

/// The module that `require` did not find, if that is what this Lua error says.
pub fn missing_module(error: &str) -> Option<&str> {
    let (_, rest) = error.split_once("module '")?;
    let (name, _) = rest.split_once("' not found")?;
    Some(name)
}
