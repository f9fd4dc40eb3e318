//! `botyard check`: takes a bot through its game's protocol, and says what it gets wrong.
//!
//! A hint is given only when what was seen points to it. Where one match cannot tell two mistakes
//! apart, the check plays another match that can.

mod diagnosis;
mod http;
mod matches;
mod protocol;
mod sandbox;
mod silence;
mod stdio;
mod steps;

pub use sandbox::check_in_sandbox;
pub use steps::{check, check_with_inaction};
