//! What preparing a bot needs to know of its game.

use std::{fmt, io};

use botyard_core::Level;
use botyard_link::Program;
use serde::{Deserialize, Serialize};

use crate::PrepareOptions;

/// The game that a bot is prepared for.
pub trait TargetGame: Sync {
    fn name(&self) -> &'static str;

    /// The built-in bots that it has.
    fn built_in_bots(&self) -> Vec<Level>;

    /// Whether its bots are HTTP servers, which can be named by their URL.
    fn takes_urls(&self) -> bool;

    /// Whether its bots can be Lua files.
    fn takes_scripts(&self) -> bool;

    /// Starts the program, and watches which protocol it takes up within its time to start.
    fn try_protocol(
        &self,
        program: &Program,
        options: &PrepareOptions,
    ) -> io::Result<ProtocolGuess>;
}

/// How a program gets its requests.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// It speaks the game's own protocol.
    #[default]
    Native,
    Stdio,
}

/// What a try of a program has shown about its protocol.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ProtocolGuess {
    /// The program was seen to speak it.
    Proven(Protocol),
    /// The program spoke neither, and its failure is best shown under this one.
    Unproven(Protocol),
}

impl ProtocolGuess {
    pub fn protocol(self) -> Protocol {
        match self {
            Self::Proven(protocol) | Self::Unproven(protocol) => protocol,
        }
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Native => "the game's own protocol",
            Self::Stdio => "stdin and stdout",
        })
    }
}
