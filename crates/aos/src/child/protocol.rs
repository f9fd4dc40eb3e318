//! What crosses the pipes between Botyard and a child. The child is sent a `VmConfig` and then
//! lists of inputs, and answers each list with a [`ChildReply`].

use serde::{Deserialize, Serialize};

use crate::VmOutput;

/// The argument that tells Botyard's own program to be a child.
pub const ROLE: &str = "aos-process";
/// Once its outputs take this many bytes, the child replies, and is asked again for the rest.
pub const REPLY_BYTES: usize = 1 << 20;
/// The bytes at the start of a frame, which hold the length of the rest.
pub const LENGTH_BYTES: usize = size_of::<u32>();

/// A child's reply to a list of inputs.
#[derive(Default, Serialize, Deserialize)]
pub struct ChildReply {
    /// The outputs for the first inputs, in order.
    pub outputs: Vec<VmOutput>,
    /// Why the child has ended, if it went over a budget. The last output is then unfinished.
    pub overrun: Option<String>,
}

/// Writes a length and then the value as postcard, which costs a third of what JSON does.
pub fn frame(value: &(impl Serialize + ?Sized)) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(2048);
    bytes.extend([0; LENGTH_BYTES]);
    let mut bytes = postcard::to_extend(value, bytes).expect("these types have a size");
    let length = (bytes.len() - LENGTH_BYTES) as u32;
    bytes[..LENGTH_BYTES].copy_from_slice(&length.to_le_bytes());
    bytes
}
