//! `botyard serve`, and the commands that go with it.
//!
//! Lua bots need no sandbox, so most tests use them.

mod access;
mod connections;
mod deadline;
mod durability;
mod forms;
mod kits;
mod play;
mod privacy;
pub mod server;
mod spectators;
mod uploads;
mod verdicts;
