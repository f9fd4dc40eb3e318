//! What crosses the wire to a program, on stdio or over a WebSocket. The doc comments of these
//! types are published in their schemas.

use std::collections::BTreeMap;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const GAME_NAME: &str = "ao-effect";

/// The port at which a host listens, unless it is given another.
pub const DEFAULT_PORT: u16 = 61113;
/// How long each end of a WebSocket waits for the first frame, and a host for a frame to be taken.
pub const FRAME_TIMEOUT: Duration = Duration::from_secs(10);
/// A shorter key could be guessed.
pub const MIN_KEY_LENGTH: usize = 16;

/// A client's first frame.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Hello {
    /// What the standings call it.
    pub name: Option<String>,
    #[schemars(description = "A secret of at least 16 characters, from which its id follows. \
        Without one, the host makes one.")]
    pub key: Option<String>,
    #[schemars(description = "Whether the client is a bot that has just started, and that the \
        host is to enter in every round as it does its own bots.")]
    #[serde(default)]
    pub enter: bool,
}

/// The host's first frame.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Welcome {
    Joined {
        /// The client's process id.
        id: String,
        /// The arena's.
        game: String,
        name: String,
        /// For coming back as the same id.
        key: String,
        /// Where the client's owner can watch its rounds, if the host has `--watch`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        link: Option<String>,
    },
    Refused {
        error: String,
    },
}

/// A message that has arrived. Each of its tags is a field too.
#[derive(JsonSchema)]
#[serde(rename_all = "PascalCase")]
#[expect(dead_code, reason = "the tags are free, so this only describes what botyard_aos writes")]
pub struct Received {
    id: String,
    from: String,
    owner: String,
    /// The receiver's own id.
    target: String,
    /// In milliseconds.
    timestamp: u64,
    #[serde(rename = "Block-Height")]
    block_height: u64,
    cron: bool,
    /// One space if there is none.
    data: String,
    tags: BTreeMap<String, String>,
    tag_array: Vec<BTreeMap<String, String>>,
}

/// A message to send. Every other field becomes a tag.
#[derive(JsonSchema)]
#[serde(rename_all = "PascalCase")]
#[expect(dead_code, reason = "the tags are free, so this only describes what botyard_aos reads")]
pub struct ToSend {
    target: String,
    action: Option<String>,
    data: Option<serde_json::Value>,
    tags: Option<BTreeMap<String, String>>,
}

/// Makes a secret key, from which a process's id follows.
pub fn new_key() -> String {
    let half = || getrandom::u64().expect("the system has a source of randomness");
    format!("{:016x}{:016x}", half(), half())
}

impl Welcome {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("text is JSON")
    }
}
