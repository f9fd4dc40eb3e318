//! One Lua state with the aos API. The API is in `../lua`, and what must be quick or lie out of
//! Lua's reach is here.

pub(crate) mod budget;
mod heap;
mod host_table;
mod input;
mod json;
mod order;
mod output;
mod send;
mod source;
mod traceback;
mod vm;

pub use input::{VmConfig, VmInput};
pub(crate) use output::SharedOutbox;
pub use output::{VmOutput, warning_line};
pub use source::{is_unfinished, missing_module};
pub use vm::Vm;
