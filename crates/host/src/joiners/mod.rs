//! The host's side of `botyard join`, with which a student dials out and needs no open port.
//!
//! A joiner opens one WebSocket at the game's port. At tables, the requests to its bot travel over
//! that. In every game the replays do.

mod connection;
mod members;
pub mod protocol;
mod relay;
mod server;
mod shared_replay;
pub mod socket;

pub(crate) use connection::Arrival;
pub(crate) use members::Joiners;
pub(crate) use server::JoinServer;
pub(crate) use shared_replay::{Delivery, SharedReplay};
