//! The server's connections: how many there may be, and when a silent one is closed.

mod activity;
mod serving;

pub use serving::{SILENCE_LIMIT, listen, serve};
