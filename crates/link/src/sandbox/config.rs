//! What a sandbox gives to its program: limits, files and ports.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::limits::Limits;

/// The port at which a bot finds Botyard in every sandbox. Bots that cannot be told it expect it.
pub const DISCOVERY_PORT: u16 = 61111;
/// The port that a bot is told to listen on in every sandbox.
pub const BOT_PORT: u16 = 62222;

/// The sandbox that a program is to run in.
#[derive(Debug, Clone)]
pub struct Sandbox {
    pub limits: Limits,
    pub files: Files,
}

/// What a program sees of its own files.
#[derive(Debug, Clone)]
pub enum Files {
    /// Only the program and its script, in folders that are otherwise empty and writable.
    Script,
    /// A writable view of `root`, which ends with the sandbox.
    /// [`Opened::folder`](super::Opened::folder) leads to it.
    View {
        /// The folder to show. For a layer, its files must have the modes that [`crate::tree`]
        /// gives them.
        root: PathBuf,
        /// The space that a copy of the files takes.
        bytes: u64,
        kind: ViewKind,
    },
}

/// How a writable view of a folder is made.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum ViewKind {
    /// A copy in memory.
    Copy,
    /// An overlay that copies only what is written to. Where the system has none, it is a copy.
    Layer,
}
