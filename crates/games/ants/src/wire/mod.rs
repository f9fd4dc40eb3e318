//! The course's TCP protocol, from the referee's end and from a hive's.

pub(crate) mod client;
mod codec;
mod dialect;
pub(crate) mod discovery;
mod endpoint;

pub use codec::{HiveRequest, parse_moves};
pub use dialect::{Dialect, WireMessage, read_message};
