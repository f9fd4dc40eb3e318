//! An upload on its way from the network into the database.

mod contents;
mod receiving;

pub use contents::{MAX_UNPACKED, Upload};
pub use receiving::{Intake, MAX_BYTES, ReceivedFile, not_received, too_large_message};
