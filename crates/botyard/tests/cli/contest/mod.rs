//! `botyard serve`, and the commands that go with it.
//!
//! Lua bots need no sandbox, so most tests use them.

mod access;
mod backups;
mod connections;
mod deadline;
mod downloads;
mod durability;
mod forms;
mod kits;
mod play;
mod privacy;
mod queue;
pub mod server;
mod space;
mod spectators;
mod uploads;
mod verdicts;
