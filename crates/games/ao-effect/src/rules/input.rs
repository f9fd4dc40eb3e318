//! What changes the world from outside. `docs/replays.md` describes the JSON.

use botyard_aos::{Content, Id, Message};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::account::Account;
use super::roster::Roster;

/// One input of a match, as its replay stores it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    #[serde(rename = "beat")]
    TimeSlice(TimeSlice),
    /// The arena script's answer to the call that the world awaits.
    Script(ScriptOutput),
    /// The first input of each round of a persistent arena.
    Resume(Box<RoundStart>),
}

/// A stretch of time so short that nothing sent in it arrives in it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TimeSlice {
    /// When the slice ends. It begins where the one before it ended.
    pub until: u64,
    /// The messages that the processes' owners typed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub typed: Vec<Sent>,
    /// The messages that the processes sent in answer to those that arrived.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sent: Vec<Sent>,
    /// The processes that leave at the end of the slice.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub left: Vec<Id>,
    /// The processes that join at the end of the slice.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub joined: Vec<Account>,
}

/// A message that was sent in a time slice. Its JSON is a list of the four fields.
#[derive(Debug, Clone, PartialEq)]
pub struct Sent {
    pub at: u64,
    /// The index of the sender's account in the roster.
    pub sender: usize,
    pub to: Addressee,
    pub content: Content,
}

impl Sent {
    /// The most bytes that it takes in a replay.
    pub fn size(&self) -> usize {
        const ALIAS_BYTES: usize = 45;
        self.content.size() + if matches!(self.to, Addressee::Alias(_)) { ALIAS_BYTES } else { 0 }
    }
}

impl Serialize for Sent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fields = (self.at, self.sender, &self.to, &self.content);
        fields.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Sent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (at, sender, to, content) = Deserialize::deserialize(deserializer)?;
        Ok(Self { at, sender, to, content })
    }
}

/// Whom a message was sent to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Addressee {
    Arena,
    /// The process whose account has this index in the roster.
    Account(usize),
    /// An id that no process has, which reaches the arena too.
    Alias(Id),
}

/// All that an arena script did in one call.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ScriptOutput {
    /// The entries of `Players` that changed; `null` for one that is gone.
    #[serde(skip_serializing_if = "serde_json::Map::is_empty")]
    pub players: serde_json::Map<String, Value>,
    #[serde(rename = "deeds", skip_serializing_if = "Vec::is_empty")]
    pub effects: Vec<ScriptEffect>,
}

/// One thing that an arena script did. Replays store each one's parts as a list.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ScriptEffect {
    /// It sent a process a message.
    Send(Id, Content),
    /// It called `announce(event, text)`.
    Announce(String, String),
    /// It called `eliminatePlayer(victim, killer)`.
    Eliminate(Id, Option<Id>),
    /// It wrote this into a process's entry of `Balances`.
    Balance(Id, u64),
    /// It took this much health from the other players, on a player's message.
    Damage(Id, u32),
    /// It gave a player this score as it took the player out of `Players`.
    Score(Id, i64),
}

/// How things stood in a persistent arena as a round began.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RoundStart {
    pub now: u64,
    /// The process in each seat.
    pub seats: Vec<Id>,
    #[serde(rename = "lobby")]
    pub roster: Roster,
    /// How many messages had been posted: first to the processes, then to the arena.
    pub posted: [u64; 2],
    /// The messages that were on their way, in the same two groups.
    pub in_flight: [Vec<Message>; 2],
}
