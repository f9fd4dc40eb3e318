//! `botyard aos`: a prompt at a Lua process, in an arena of its own or at a host.

mod command;
mod connection;
mod entries;
mod error;
mod keyboard;
mod local_arena;
mod lua_file;
mod remote_arena;
mod screen;
mod session;
mod stored_process;
mod user_process;

pub use command::{PromptFlags, run_with_flags};
