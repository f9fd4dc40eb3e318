//! What changes the world from outside. `docs/replays.md` describes the JSON.

use botyard_aos::{Content, Id, Message};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Lobby;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    Beat(Beat),
    /// The arena script's answer to the call that the world awaits.
    Script(Effects),
    /// First in a round of a standing arena: how things stood as it began.
    Resume(Box<Snapshot>),
}

/// A stretch of time so short that nothing sent in it arrives in it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Beat {
    pub until: u64,
    /// By the processes' owners.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub typed: Vec<Sent>,
    /// In answer to the messages that arrived.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sent: Vec<Sent>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub left: Vec<Id>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub joined: Vec<super::Account>,
}

/// When, from which of the lobby's accounts, to whom, and what.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sent(pub u64, pub usize, pub Addressee, pub Content);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Addressee {
    Arena,
    Account(usize),
    /// An id that no process has, which reaches the arena too.
    Alias(Id),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Effects {
    /// The entries of `Players` that changed; `null` for one that is gone.
    #[serde(skip_serializing_if = "serde_json::Map::is_empty")]
    pub players: serde_json::Map<String, Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub deeds: Vec<Deed>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Deed {
    Send(Id, Content),
    /// The event and the text.
    Announce(String, String),
    /// The victim and the killer.
    Eliminate(Id, Option<Id>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub now: u64,
    pub seats: Vec<Id>,
    pub lobby: Lobby,
    /// Messages so far: to processes, and to the arena.
    pub posted: [u64; 2],
    pub in_flight: [Vec<Message>; 2],
}
