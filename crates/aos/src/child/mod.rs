//! A Lua process in a program of its own, which can be killed whatever it is doing.

mod inside;
mod parent;
mod protocol;

pub use inside::run_as_helper_if_asked;
pub use parent::{Child, VmOutputs};
