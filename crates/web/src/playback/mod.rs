//! A match as the viewer gets it. Frame N is the state after N inputs, with what the bots were
//! sent and replied in that state, and has the step of those requests. Frames are made when they
//! are asked for, from states kept along the way.

mod checkpoints;
mod error;
mod game_playback;
mod history;
mod inputs;
mod loading;
pub mod messages;
mod notes;
mod packing;
mod question;
#[cfg(test)]
mod tests;
mod timeline;

pub use error::PlaybackError;
pub use game_playback::{CHUNK, Playback};
pub(crate) use packing::{ExchangePacker, FramePacker, PlayedFrame};
pub use question::Question;
pub use timeline::TimelineCursor;
