//! What a host and `botyard join` tell each other.
//!
//! The host speaks first, with a [`Welcome`] in JSON, so that any two versions can find out that
//! they differ. All later messages are binary. None names a file, a command or an address.

use std::time::Duration;

use botyard_core::text::{printable, shorten};
use botyard_core::{Fault, Status};
use botyard_link::NoReply;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// It goes up with every change to the binary messages.
pub const VERSION: u32 = 1;
/// The path of the WebSocket.
pub const PATH: &str = "/botyard/join";
/// The name of the WebSocket's subprotocol, which no other server confirms.
pub const SUBPROTOCOL: &str = "botyard-join";
/// The most that a replay may hold, as it is stored, to be sent to a joiner.
pub const MAX_REPLAY_BYTES: usize = 64 << 20;
/// How long each side waits for the other's first message.
pub const TIME_TO_GREET: Duration = Duration::from_secs(10);
/// No setting allows more.
const LONGEST_LIMIT: Duration = Duration::from_hours(24);
const MAX_SENTENCE_CHARS: usize = 500;

/// The fields that the first message has in every version.
#[derive(Serialize, Deserialize)]
pub struct Versions {
    pub protocol: u32,
    /// The version of the host's program, for a message.
    pub botyard: String,
}

/// A host's first message.
#[derive(Serialize, Deserialize)]
pub struct Welcome {
    #[serde(flatten)]
    pub versions: Versions,
    pub game: String,
    pub rules_version: u32,
    pub settings: Value,
    pub no_timeout: bool,
}

/// A joiner's first message.
#[derive(Serialize, Deserialize)]
pub struct Hello {
    /// The secret to which the bot's row belongs.
    pub key: String,
    pub name: String,
    /// A random number for each start of `botyard join`. It tells one that has lost its connection
    /// from a second one with the same key.
    pub run: u64,
}

/// A later message from a joiner.
#[derive(Serialize, Deserialize)]
pub enum ToHost {
    /// The answer to an invitation: the bot is running, and wants a seat.
    Ready,
    /// The answers to a check: the bot is still running, or it has ended.
    Present,
    Absent,
    /// The bot has used half of its time for the request with this number.
    Thinking(u32),
    Reply(u32, Result<Vec<u8>, Failure>),
    /// The answer to a finished match. Until it comes, the host keeps that for a new connection.
    Received,
    /// The joiner's owner has stopped it.
    Leaving,
}

/// A later message from a host.
#[derive(Serialize, Deserialize)]
pub enum ToJoiner {
    Refused(String),
    /// The joiner is to start its bot. All replays so far have been sent.
    Invite,
    Queued {
        row: String,
        link: Option<String>,
    },
    Check,
    Started {
        number: u64,
    },
    /// A request, which takes the place of any that is still unanswered.
    Ask {
        number: u32,
        body: String,
        reply_lines: u16,
    },
    /// The joiner is to stop its bot.
    Dismiss {
        reason: String,
    },
    /// A match's replay as the owner of `seat` may see it, or why there is none.
    Finished {
        number: u64,
        seat: usize,
        replay: Result<Vec<u8>, String>,
    },
    /// `is_done` says whether the host has played all its matches, or was stopped.
    Closed {
        is_done: bool,
    },
}

/// Why a joiner's bot has given no reply. It quotes nothing of what the bot has printed.
#[derive(Serialize, Deserialize)]
pub enum Failure {
    Late(Duration),
    /// No whole message came, but perhaps these bytes.
    Missed {
        problem: String,
        bytes: Option<Vec<u8>>,
    },
    /// The bot's program has ended in this way: `exited with status 1`.
    Crashed(String),
    /// The joiner's machine has failed.
    Machine,
}

impl From<Failure> for NoReply {
    fn from(failure: Failure) -> Self {
        let gone = |status, cause: &str| Self::Gone(Box::new(Fault::new(status, cause)));
        match failure {
            Failure::Late(limit) => Self::Late(limit.min(LONGEST_LIMIT)),
            Failure::Missed { problem, bytes } => {
                Self::Reported { problem: safe_sentence(&problem), bytes }
            }
            Failure::Crashed(end) => {
                gone(Status::Crashed, &format!("its program {}", safe_sentence(&end)))
            }
            Failure::Machine => {
                gone(Status::Timeout, "its machine could not run it, through no fault of its code")
            }
        }
    }
}

/// Words from the other side, fit for a terminal and a result.
pub fn safe_sentence(text: &str) -> String {
    printable(&shorten(text, MAX_SENTENCE_CHARS)).into_owned()
}
